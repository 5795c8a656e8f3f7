package io.numaresources.placement;

import io.numaresources.admission.NodeState;
import io.numaresources.admission.PodDemand;
import io.numaresources.placement.PodFacts.Stage;
import io.numaresources.topology.CpuSet;
import io.numaresources.topology.Holding;
import io.numaresources.topology.ListedPod;
import io.numaresources.topology.PodName;
import io.numaresources.topology.Report;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Matches the pods of our exporter's report with the API's, by uid, as names are reused. */
final class OwnCoverage {
    private OwnCoverage() {}

    static Coverage of(NodeState empty, Report report, NodeInputs inputs, Instant now) {
        Map<String, PodFacts> byUid = new HashMap<>();
        Map<PodName, PodFacts> byName = new HashMap<>();
        for (PodFacts pod : inputs.pods()) {
            if (pod.stage() != Stage.PENDING) {
                byUid.put(pod.uid(), pod);
                byName.put(pod.name(), pod);
            }
        }
        var occupancy = new Occupancy.Builder();
        var estimate = new InitEstimate(
                empty.machine(),
                report.pods().stream().map(pod -> pod.running().cpus()).reduce(CpuSet.EMPTY, CpuSet::plus),
                report.hidden().unlistedCpus());
        var covered = new HashSet<String>();
        Closure closure = null;
        for (ListedPod entry : report.pods()) {
            PodFacts pod = entry.uid() == null ? null : byUid.get(entry.uid());
            if (pod != null) {
                covered.add(pod.uid());
                PodDemand demand = pod.demand().on(empty.machine());
                ListedPod whole = entry.unlisted() == null && pod.isLive() ? estimate.complete(entry, demand) : entry;
                count(estimate.afterKubeletRestart(whole, demand), pod, ShortLivedPods.mayEnd(pod, now), occupancy);
            } else if (entry.uid() != null && !entry.mirrored()) {
                // Deleted, or else so new that our watch has not shown it. A paused report will never tell.
                occupancy.shrinks(entry.starting(), Holding.NOTHING, inputs.paused());
            } else {
                occupancy.holds(entry.starting());
                if (closure == null || closure.kind() == Closure.Kind.CatchingUp) {
                    closure = unidentified(
                            entry, byName.get(entry.name()), inputs.node().name());
                }
            }
        }
        occupancy.holds(estimate.measuredCpus());
        if (estimate.overstates() || !report.hidden().leakedMemory().isEmpty()) {
            occupancy.overstated();
        }
        List<PodFacts> uncovered = inputs.pods().stream()
                .filter(pod -> pod.isLive()
                        && !covered.contains(pod.uid())
                        && pod.demand().holdsOn(empty.machine()))
                .toList();
        uncovered.forEach(occupancy::arrives);
        return new Coverage(
                occupancy.build(empty.emptyWith(report.hidden(), !estimate.guessedCpuIds())), uncovered, closure);
    }

    private static void count(ListedPod entry, PodFacts pod, boolean mayEnd, Occupancy.Builder occupancy) {
        Holding now = pod.stage() == Stage.STARTED ? entry.running() : entry.starting();
        if (pod.stage() == Stage.FINISHED || pod.terminating()) {
            occupancy.shrinks(now, Holding.NOTHING, pod.stage() == Stage.FINISHED);
        } else if (mayEnd) {
            occupancy.holdsForNow(entry.running());
            occupancy.shrinks(now.minus(entry.running()), Holding.NOTHING, false);
        } else {
            occupancy.shrinks(now, entry.running(), false);
        }
    }

    private static Closure unidentified(ListedPod entry, @Nullable PodFacts namesake, String node) {
        if (namesake != null) {
            return new Closure(Closure.Kind.CatchingUp, "its report does not yet tell what " + entry.name() + " holds");
        }
        // The kubelet adds its node's name to that of every static pod.
        return entry.mirrored() || entry.name().name().endsWith("-" + node)
                ? new Closure(
                        Closure.Kind.UnaccountedPod,
                        "its kubelet runs the static pod " + entry.name()
                                + ", whose requests are unknown until it has a mirror pod")
                : new Closure(
                        Closure.Kind.LostPod,
                        "its kubelet runs " + entry.name()
                                + ", which the API server does not have, as after a restore of etcd");
    }
}
