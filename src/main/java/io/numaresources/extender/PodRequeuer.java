package io.numaresources.extender;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import io.numaresources.api.ExtenderSettings;
import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.scheduling.cache.SchedulerCache;
import io.numaresources.scheduling.requeue.UnschedulablePods;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The loop that makes kube-scheduler retry unschedulable pods when the cache changes. It also lets time pass in the
 * cache.
 */
final class PodRequeuer {
    private static final Logger LOG = LoggerFactory.getLogger(PodRequeuer.class);

    private static final Duration TICK = Duration.ofSeconds(1);

    /** Gathers the events of a busy cluster into one sweep. */
    private static final Duration PAUSE = Duration.ofMillis(10);

    private final PodStatusWriter writer;
    private final SchedulerCache cache;
    private final UnschedulablePods waiting;
    private final ExtenderSettings settings;
    private final BooleanSupplier leading;
    private final InstantSource clock;
    private final MultiGauge waitingByReason;
    private final List<PodInfo> unsent = new ArrayList<>();

    PodRequeuer(
            KubernetesClient client,
            SchedulerCache cache,
            UnschedulablePods waiting,
            ExtenderSettings settings,
            BooleanSupplier leading,
            InstantSource clock,
            MeterRegistry metrics) {
        writer = new PodStatusWriter(client, settings, clock);
        this.cache = cache;
        this.waiting = waiting;
        this.settings = settings;
        this.leading = leading;
        this.clock = clock;
        waitingByReason = MultiGauge.builder("numa.extender.waiting.pods")
                .description("Pods that every node turned away, by the closest node's reason")
                .register(metrics);
    }

    /** Call once the cache has synced; returns only when interrupted. Each step that ends calls {@code onProgress}. */
    void run(Runnable onProgress) throws InterruptedException {
        // If only this container restarted, kube-scheduler still holds pods that its predecessor turned away.
        if (leading.getAsBoolean()) {
            unsent.addAll(cache.pods().stream()
                    .filter(pod -> pod.stage() == PodInfo.Stage.PENDING
                            && settings.schedulerNames().contains(pod.scheduler()))
                    .toList());
        }
        long nextTick = System.nanoTime();
        while (true) {
            var due = new ArrayList<PodInfo>();
            if (System.nanoTime() - nextTick >= 0) {
                tick();
                due.addAll(unsent);
                unsent.clear();
                nextTick = System.nanoTime() + TICK.toNanos();
            }
            due.addAll(waiting.sweep(clock.instant()));
            onProgress.run();
            for (PodInfo pod : due) {
                requeue(pod);
                onProgress.run();
            }
            Thread.sleep(PAUSE);
            waiting.awaitWork(TICK);
        }
    }

    private void tick() {
        cache.expire(clock.instant());
        waiting.timePasses(clock.instant());
        waitingByReason.register(
                waiting.countByReason().entrySet().stream()
                        .map(count -> MultiGauge.Row.of(Tags.of("reason", count.getKey()), count.getValue()))
                        .toList(),
                true);
    }

    private void requeue(PodInfo pod) {
        try {
            writer.requeue(pod);
            LOG.debug("Woke {}", pod.name());
        } catch (KubernetesClientException e) {
            if (cache.isPending(pod)) {
                LOG.warn("Cannot wake {}: {}", pod.name(), e.getMessage());
                unsent.add(pod);
            }
        }
    }
}
