package io.numaresources.whatif;

import io.numaresources.api.ExtenderSettings;
import io.numaresources.kubelet.Admission;
import io.numaresources.kubelet.NodeState;
import io.numaresources.kubelet.Verdict;
import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.model.machine.ZoneSet;
import io.numaresources.model.report.ListedPod;
import io.numaresources.model.report.Report;
import io.numaresources.scheduling.NodeEvaluator;
import io.numaresources.scheduling.cache.ContainerZones;
import io.numaresources.scheduling.cache.NodeInfo;
import io.numaresources.scheduling.cache.SchedulerCache;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A copy of a cluster in which pods start and end at once, as its kubelets would admit them and its exporters would report
 * them. The scheduler's own code judges it. It is for one thread.
 */
public final class Sandbox {
    final SchedulerCache cache;
    final NodeEvaluator evaluator;
    final Instant now;

    /** A pod that has been taken off its node, with what it held. */
    record Lifted(PodInfo pod, Optional<ListedPod> held) {}

    public Sandbox(SchedulerCache cluster, ExtenderSettings settings, Instant now) {
        this.now = now;
        cache = cluster.copy();
        evaluator = new NodeEvaluator(cache, settings);
        // What is on its way arrives or leaves first, so that no verdict waits for a report.
        for (String name : cache.names()) {
            NodeInfo node = cache.node(name).orElse(null);
            if (node != null
                    && node.inputs().reading() instanceof Report
                    && node.unavailable(now).isEmpty()) {
                settle(node);
            }
        }
    }

    private void settle(NodeInfo node) {
        String name = node.inputs().node().name();
        for (PodInfo pod : node.inputs().pods()) {
            if (pod.terminating() || pod.stage() == PodInfo.Stage.FINISHED) {
                var _ = lift(pod);
            } else if (node.uncovered().contains(pod)) {
                cache.removePod(pod.name());
            } else if (pod.isLive()
                    && (pod.stage() != PodInfo.Stage.STARTED || pod.has(PodInfo.Trait.RUNS_TO_COMPLETION))) {
                cache.putPod(pod.runningOn(name));
            }
        }
        if (cache.reading(name) instanceof Report report) {
            List<ListedPod> present = report.pods().stream()
                    .filter(entry -> entry.uid() == null
                            || entry.mirrored()
                            || cache.pod(entry.name())
                                    .filter(pod -> pod.uid().equals(entry.uid()))
                                    .isPresent())
                    .toList();
            if (present.size() < report.pods().size()) {
                cache.putTopology(name, report.withPods(present));
            }
        }
        node.uncovered().stream().filter(pod -> !pod.terminating()).forEach(pod -> start(pod, name));
    }

    /** Runs the pod there, and returns it as it runs. Under another exporter's report it stays in flight, which is conservative. */
    PodInfo start(PodInfo pod, String node) {
        NodeState state = cache.node(node).flatMap(NodeInfo::expected).orElse(null);
        boolean reported = cache.reading(node) instanceof Report;
        PodInfo running = reported ? pod.runningOn(node) : pod.boundTo(node, now);
        Optional<ListedPod> held = reported
                        && state != null
                        && pod.demand().holdsOn(state.machine())
                        && Admission.admit(state, pod.demand()) instanceof Verdict.Admitted placement
                ? Optional.of(ContainerZones.listing(running, placement, state.machine()))
                : Optional.empty();
        restore(new Lifted(running, held));
        return running;
    }

    Lifted lift(PodInfo pod) {
        Optional<ListedPod> held = Optional.empty();
        cache.removePod(pod.name());
        if (cache.reading(pod.node()) instanceof Report report) {
            held = report.pods().stream()
                    .filter(entry -> pod.uid().equals(entry.uid()))
                    .findAny();
            cache.putTopology(
                    pod.node(),
                    report.withPods(report.pods().stream()
                            .filter(entry -> !pod.uid().equals(entry.uid()))
                            .toList()));
        }
        return new Lifted(pod, held);
    }

    /** Puts a pod back as it was. */
    void restore(Lifted lifted) {
        cache.putPod(lifted.pod());
        if (lifted.held().isPresent() && cache.reading(lifted.pod().node()) instanceof Report report) {
            cache.putTopology(
                    lifted.pod().node(),
                    report.withPods(Stream.concat(report.pods().stream(), lifted.held().stream())
                            .toList()));
        }
    }

    /** Empty for a pod that holds nothing, and where the report does not tell. */
    ZoneSet zonesOf(PodInfo pod) {
        return cache.node(pod.node())
                .flatMap(node -> node.listed(pod)
                        .flatMap(entry ->
                                node.expected().map(state -> state.machine().zonesOf(entry.listed()))))
                .orElse(ZoneSet.NONE);
    }
}
