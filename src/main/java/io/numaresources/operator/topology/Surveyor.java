package io.numaresources.operator.topology;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import io.numaresources.api.TopologyStatus;
import io.numaresources.health.ClusterHealth;
import io.numaresources.health.NodeHealth;
import io.numaresources.health.RestartKills;
import io.numaresources.health.Survey;
import io.numaresources.health.TopologyConditions;
import io.numaresources.operator.cluster.Cluster;
import io.numaresources.serving.Feed;
import io.numaresources.serving.LiveLedger;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Watches what the extender watches, and judges the nodes once a second. It only reads, so it runs on a standby too; the
 * reconcilers, which run on the leader alone, do the writing.
 */
final class Surveyor {
    private static final Logger LOG = LoggerFactory.getLogger(Surveyor.class);
    private static final Duration TICK = Duration.ofSeconds(1);

    /** Outlasts a restart of the API server, and the first listing of a large cluster. */
    private static final Duration BLIND_FOR_TOO_LONG = Duration.ofMinutes(1);

    /** Our share of a resource's status. */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    record Summary(List<Condition> conditions, @Nullable TopologyStatus topology) {}

    private final Cluster cluster;
    private final LiveLedger live;
    private final Survey survey;
    private final TopologyMetrics metrics;
    private final List<Consumer<Set<String>>> nodeListeners = new CopyOnWriteArrayList<>();
    private final List<Runnable> summaryListeners = new CopyOnWriteArrayList<>();

    private volatile @Nullable Summary summary;
    private @Nullable Thread thread;

    Surveyor(Cluster cluster) {
        this.cluster = cluster;
        live = new LiveLedger(cluster.namespace());
        survey = Survey.following(live.ledger());
        metrics = new TopologyMetrics(cluster.metrics(), cluster.clock());
    }

    void onNodesChanged(Consumer<Set<String>> listener) {
        nodeListeners.add(listener);
    }

    void onSummaryChanged(Runnable listener) {
        summaryListeners.add(listener);
    }

    /** Empty until the watches have synced, so that a restart of the operator leaves status as it was. */
    Optional<Summary> summary() {
        return Optional.ofNullable(summary);
    }

    Optional<NodeHealth> node(String name) {
        return live.read(() -> survey.node(name));
    }

    synchronized void start() {
        if (thread == null) {
            thread = Thread.ofPlatform().name("surveyor").daemon().start(this::run);
        }
    }

    synchronized void stop() {
        if (thread != null) {
            thread.interrupt();
        }
    }

    private void run() {
        live.watch(cluster.client(), _ -> {});
        try (live;
                SharedIndexInformer<Event> _ = watchKubeletEvents()) {
            Instant lastCurrent = cluster.clock().instant();
            while (true) {
                Instant now = cluster.clock().instant();
                if (live.isCurrent()) {
                    lastCurrent = now;
                    judge(now);
                } else if (now.isAfter(lastCurrent.plus(BLIND_FOR_TOO_LONG))) {
                    metrics.show(null);
                    publish(new Summary(TopologyConditions.notWatching(), null));
                }
                Thread.sleep(TICK);
            }
        } catch (InterruptedException _) {
            LOG.debug("Stopped");
        }
    }

    private SharedIndexInformer<Event> watchKubeletEvents() {
        return Feed.start(
                cluster.client().v1().events().inAnyNamespace().withField("reason", RestartKills.EVENT_REASON),
                Event::new,
                event -> live.update(() -> survey.kills().putEvent(event)),
                gone -> live.update(() -> survey.kills().removeEvent(gone)));
    }

    private void judge(Instant now) {
        try {
            Set<String> changed = live.read(() -> survey.update(now));
            Summary last = summary;
            if (!changed.isEmpty() || last == null || last.topology() == null) {
                ClusterHealth health = live.read(survey::health);
                metrics.show(health);
                publish(new Summary(TopologyConditions.of(health), health.status()));
                nodeListeners.forEach(listener -> listener.accept(changed));
            }
        } catch (RuntimeException e) {
            LOG.error("Cannot judge the nodes", e);
        }
    }

    private void publish(Summary next) {
        if (!next.equals(summary)) {
            summary = next;
            summaryListeners.forEach(Runnable::run);
        }
    }
}
