package io.numaresources.operator.topology;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.micrometer.core.instrument.MeterRegistry;
import io.numaresources.api.TopologyStatus;
import io.numaresources.health.nodes.ClusterHealth;
import io.numaresources.health.nodes.NodeHealthTracker;
import io.numaresources.health.nodes.RestartKills;
import io.numaresources.health.nodes.TopologyConditions;
import io.numaresources.runtime.client.CacheInformers;
import io.numaresources.runtime.client.ForwardingInformer;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The thread that judges the nodes once a second, from the same cache as the extender's. It runs on a standby too, for
 * its metrics.
 */
public final class NodeHealthMonitor {
    private static final Logger LOG = LoggerFactory.getLogger(NodeHealthMonitor.class);
    private static final Duration TICK = Duration.ofSeconds(1);

    /** Outlasts a restart of the API server, and the first listing of a large cluster. */
    private static final Duration BLIND_FOR_TOO_LONG = Duration.ofMinutes(1);

    /** Our share of a resource's status. */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    record Summary(List<Condition> conditions, @Nullable TopologyStatus topology) {}

    private final CacheInformers informers;
    private final NodeEvents events;
    private final ReportCleaner cleaner;
    private final Clock clock;
    private final NodeHealthTracker tracker;
    private final TopologyMetrics metrics;
    private final List<Runnable> summaryListeners = new CopyOnWriteArrayList<>();
    private volatile @Nullable Summary summary;

    public NodeHealthMonitor(
            CacheInformers informers, NodeEvents events, ReportCleaner cleaner, Clock clock, MeterRegistry registry) {
        this.informers = informers;
        this.events = events;
        this.cleaner = cleaner;
        this.clock = clock;
        tracker = NodeHealthTracker.following(informers.cache());
        metrics = new TopologyMetrics(registry, clock);
    }

    void onSummaryChanged(Runnable listener) {
        summaryListeners.add(listener);
    }

    /** Empty until the watches have synced, so that a restart of the operator leaves status as it was. */
    Optional<Summary> summary() {
        return Optional.ofNullable(summary);
    }

    public void start(KubernetesClient client) {
        Thread.ofPlatform().name("node-health").daemon().start(() -> run(client));
    }

    private void run(KubernetesClient client) {
        try (ForwardingInformer<Event> _ = ForwardingInformer.start(
                client.v1().events().inAnyNamespace().withField("reason", RestartKills.EVENT_REASON),
                Event::new,
                tracker.kills()::putEvent,
                tracker.kills()::removeEvent)) {
            Instant lastCurrent = clock.instant();
            while (true) {
                Instant now = clock.instant();
                if (informers.isCurrent()) {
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

    private void judge(Instant now) {
        try {
            Set<String> changed = tracker.update(now);
            Summary last = summary;
            if (!changed.isEmpty() || last == null || last.topology() == null) {
                ClusterHealth health = tracker.health();
                metrics.show(health);
                publish(new Summary(TopologyConditions.of(health), health.status()));
            }
            events.announce(changed, tracker);
            cleaner.remove(tracker.leftOverReports(now), now);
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
