package io.numaresources.extender;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.DeleteOptionsBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.numaresources.api.ExtenderSettings;
import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.runtime.client.EventRecorder;
import io.numaresources.scheduling.planning.Placement;
import io.numaresources.scheduling.preemption.ClusterActions;
import io.numaresources.scheduling.preemption.HeldPlan;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.time.InstantSource;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The calls to the API server for preemption and gangs. Those for one pod keep their order. */
final class ApiActions implements ClusterActions {
    private static final Logger LOG = LoggerFactory.getLogger(ApiActions.class);
    private static final int LANES = 8;
    private static final int TRIES = 3;
    private static final int LOOKS_FOR_THE_LEASE = 50;

    private final KubernetesClient client;
    private final PodStatusWriter writer;
    private final EventRecorder events;
    private final BooleanSupplier leading;
    private final MeterRegistry metrics;
    private final Counter preemptions;
    private final Counter evictions;
    private final Counter gangs;
    private final List<ExecutorService> lanes = Stream.generate(
                    () -> Executors.newSingleThreadExecutor(Thread.ofVirtual().factory()))
            .limit(LANES)
            .toList();

    ApiActions(
            KubernetesClient client,
            ExtenderSettings settings,
            BooleanSupplier leading,
            InstantSource clock,
            MeterRegistry metrics) {
        this.client = client;
        this.leading = leading;
        this.metrics = metrics;
        writer = new PodStatusWriter(client, settings, clock);
        events = new EventRecorder(client, settings.schedulerName(), clock);
        preemptions = metrics.counter("numa.extender.preemptions");
        evictions = metrics.counter("numa.extender.victims");
        gangs = metrics.counter("numa.extender.gangs.started");
        // A series that starts at 1 would hide the first from increase().
        Stream.of(Waste.values()).forEach(waste -> countWaste(waste, 0));
    }

    @Override
    public void evict(HeldPlan plan) {
        Map<PodInfo, Placement> victims = new LinkedHashMap<>();
        plan.placements()
                .forEach(placement -> placement.victimPods().forEach(victim -> victims.put(victim, placement)));
        // This also waits for the nominations before it, which another leader would go by.
        Stream<CompletableFuture<Void>> before = Stream.concat(
                plan.pods().stream().map(pod -> inLane(pod, () -> {})),
                victims.keySet().stream().map(victim -> inLane(victim, () -> delete(victim, true))));
        var _ = all(before)
                .thenCompose(_ -> all(victims.entrySet().stream()
                        .map(victim -> inLane(victim.getKey(), () -> {
                            if (!plan.isOver()) {
                                evict(victim.getKey(), victim.getValue());
                            }
                        }))))
                .exceptionally(failure -> {
                    plan.refuse(messageOf(requireNonNullElse(failure.getCause(), failure)));
                    return null;
                });
    }

    private void evict(PodInfo victim, Placement placement) {
        writer.markPreempted(victim);
        delete(victim, false);
        PodInfo preemptor = placement.pods().getFirst();
        // As kube-scheduler does, it names the preemptor by uid, which may be another tenant's.
        event(
                victim,
                false,
                "Preempted",
                "Preempted by pod %s on node %s. That pod has priority %d, and fits nowhere else"
                        .formatted(preemptor.uid(), placement.node(), preemptor.priority()));
    }

    /** The typed call has no precondition on the uid. The victim gets its own grace period. */
    private void delete(PodInfo victim, boolean dryRun) {
        var options = new DeleteOptionsBuilder()
                .withNewPreconditions(null, victim.uid())
                .withDryRun(dryRun ? List.of("All") : List.of())
                .build();
        client.raw(
                "/api/v1/namespaces/%s/pods/%s"
                        .formatted(victim.name().namespace(), victim.name().name()),
                "DELETE",
                options);
    }

    @Override
    public void nominate(PodInfo pod, String node) {
        var _ = inLane(pod, () -> writer.nominate(pod, node));
    }

    @Override
    public void requeue(PodInfo pod) {
        var _ = inLane(pod, () -> writer.requeue(pod));
    }

    @Override
    public void event(PodInfo pod, boolean warning, String reason, String message) {
        Pod about = new PodBuilder()
                .withNewMetadata()
                .withNamespace(pod.name().namespace())
                .withName(pod.name().name())
                .withUid(pod.uid())
                .endMetadata()
                .build();
        Thread.startVirtualThread(() -> events.record(about, warning, reason, message));
    }

    @Override
    public void countPreemption(int victims) {
        preemptions.increment();
        evictions.increment(victims);
    }

    @Override
    public void countWaste(Waste waste, int victims) {
        metrics.counter("numa.extender.wasted.victims", "reason", waste.name()).increment(victims);
    }

    @Override
    public void countGangStarted() {
        gangs.increment();
    }

    private CompletableFuture<Void> inLane(PodInfo pod, Runnable call) {
        return CompletableFuture.runAsync(
                () -> attempt(pod, call), lanes.get(Math.floorMod(pod.uid().hashCode(), LANES)));
    }

    private void attempt(PodInfo pod, Runnable call) {
        for (int tries = 1; ; tries++) {
            awaitLeading();
            try {
                call.run();
                return;
            } catch (KubernetesClientException e) {
                if (isGone(e)) {
                    return;
                }
                if (tries == TRIES || e.getCode() == HttpURLConnection.HTTP_FORBIDDEN) {
                    LOG.warn("Cannot change {}: {}", pod.name(), messageOf(e));
                    throw e;
                }
                LockSupport.parkNanos(Duration.ofMillis(200L * tries).toNanos());
            }
        }
    }

    /** A watch that reconnects is out of sync for a moment, which must not stop a plan's evictions halfway. */
    private void awaitLeading() {
        for (int looks = 0; !leading.getAsBoolean(); looks++) {
            if (looks == LOOKS_FOR_THE_LEASE) {
                throw new IllegalStateException("this scheduler no longer holds the lease");
            }
            LockSupport.parkNanos(Duration.ofMillis(100).toNanos());
        }
    }

    /** The server refuses another uid as a conflict in a deletion, and as an invalid change in a patch. */
    private static boolean isGone(KubernetesClientException e) {
        return e.getCode() == HttpURLConnection.HTTP_NOT_FOUND
                || e.getCode() == HttpURLConnection.HTTP_CONFLICT
                || messageOf(e).contains("metadata.uid");
    }

    private static String messageOf(Throwable failure) {
        return failure instanceof KubernetesClientException e && e.getStatus() != null
                ? String.valueOf(e.getStatus().getMessage())
                : failure.toString();
    }

    private static CompletableFuture<Void> all(Stream<CompletableFuture<Void>> calls) {
        return CompletableFuture.allOf(calls.toArray(CompletableFuture[]::new));
    }
}
