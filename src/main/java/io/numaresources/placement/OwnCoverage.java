package io.numaresources.placement;

import io.numaresources.admission.NodeState;
import io.numaresources.placement.PodFacts.Stage;
import io.numaresources.topology.CpuSet;
import io.numaresources.topology.Holding;
import io.numaresources.topology.ListedPod;
import io.numaresources.topology.PodName;
import io.numaresources.topology.Report;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Matches the pods of our exporter's report with the API's, by uid, as names are reused. */
final class OwnCoverage {
    private OwnCoverage() {}

    static Coverage of(NodeState empty, Report report, NodeInputs inputs) {
        Map<String, PodFacts> byUid = new HashMap<>();
        Map<PodName, PodFacts> byName = new HashMap<>();
        for (PodFacts pod : inputs.pods()) {
            if (pod.stage() != Stage.PENDING) {
                byUid.put(pod.uid(), pod);
                byName.put(pod.name(), pod);
            }
        }
        var occupancy = new Occupancy.Builder(empty);
        var estimate = new InitEstimate(
                empty.machine(),
                report.pods().stream().map(pod -> pod.running().cpus()).reduce(CpuSet.EMPTY, CpuSet::plus));
        var covered = new HashSet<String>();
        Closure closure = null;
        for (ListedPod entry : report.pods()) {
            PodFacts pod = entry.uid() == null ? null : byUid.get(entry.uid());
            if (pod != null) {
                covered.add(pod.uid());
                ListedPod whole = entry.unlisted() == null ? estimate.complete(entry, pod.demand()) : entry;
                count(estimate.afterKubeletRestart(whole, pod.demand()), pod, occupancy);
            } else if (entry.uid() != null && !entry.mirrored()) {
                // Deleted, or else so new that our watch has not shown it. A paused report will never tell.
                occupancy.shrinks(entry.starting(), Holding.NOTHING, inputs.paused());
            } else {
                occupancy.holds(entry.starting());
                if (closure == null || closure.kind() == Closure.Kind.CatchingUp) {
                    closure = unidentified(entry, byName.get(entry.name()));
                }
            }
        }
        if (estimate.overstates()) {
            occupancy.overstated();
        }
        List<PodFacts> uncovered = inputs.pods().stream()
                .filter(pod -> pod.isLive()
                        && !covered.contains(pod.uid())
                        && pod.demand().holdsOn(empty.machine()))
                .toList();
        uncovered.forEach(occupancy::arrives);
        return new Coverage(occupancy.build(), uncovered, closure);
    }

    private static void count(ListedPod entry, PodFacts pod, Occupancy.Builder occupancy) {
        Holding now = pod.stage() == Stage.STARTED ? entry.running() : entry.starting();
        if (pod.stage() == Stage.FINISHED || pod.terminating()) {
            occupancy.shrinks(now, Holding.NOTHING, pod.stage() == Stage.FINISHED);
        } else {
            occupancy.shrinks(now, entry.running(), false);
        }
    }

    private static Closure unidentified(ListedPod entry, @Nullable PodFacts namesake) {
        return namesake == null
                ? new Closure(
                        Closure.Kind.UnaccountedPod,
                        "its kubelet runs the static pod " + entry.name()
                                + ", whose requests are unknown until it has a mirror pod")
                : new Closure(Closure.Kind.CatchingUp, "its report does not yet tell what " + entry.name() + " holds");
    }
}
