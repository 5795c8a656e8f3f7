package io.numaresources.scheduling.inflight;

import io.numaresources.k8s.PodName;
import io.numaresources.kubelet.NodeState;
import io.numaresources.kubelet.pod.PodDemand;
import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.kubelet.pod.PodInfo.Stage;
import io.numaresources.model.machine.Allocation;
import io.numaresources.model.machine.CpuSet;
import io.numaresources.model.report.ListedPod;
import io.numaresources.model.report.Report;
import io.numaresources.scheduling.NodeUnavailable;
import io.numaresources.scheduling.cache.NodeInputs;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The matcher of our exporter's report with the node's pods. It goes by uid, as names are reused. */
public final class OwnReportMatcher {
    private OwnReportMatcher() {}

    public static ReportCoverage of(NodeState empty, Report report, NodeInputs inputs, Instant now) {
        Map<String, PodInfo> byUid = new HashMap<>();
        Map<PodName, PodInfo> byName = new HashMap<>();
        for (PodInfo pod : inputs.pods()) {
            if (pod.stage() != Stage.PENDING) {
                byUid.put(pod.uid(), pod);
                byName.put(pod.name(), pod);
            }
        }
        var occupancy = new Occupancy.Builder();
        var estimate = new InitContainerEstimate(
                empty.machine(),
                report.pods().stream().map(pod -> pod.running().cpus()).reduce(CpuSet.EMPTY, CpuSet::plus),
                report.hidden().unlistedCpus());
        var covered = new HashSet<String>();
        NodeUnavailable unavailable = null;
        for (ListedPod entry : report.pods()) {
            PodInfo pod = entry.uid() == null ? null : byUid.get(entry.uid());
            if (pod != null) {
                covered.add(pod.uid());
                PodDemand demand = pod.demand().on(empty.machine());
                ListedPod whole = entry.unlisted() == null && pod.isLive() ? estimate.complete(entry, demand) : entry;
                count(estimate.afterKubeletRestart(whole, demand), pod, ShortLivedPods.mayEnd(pod, now), occupancy);
            } else if (entry.uid() != null && !entry.mirrored()) {
                // Deleted, or else so new that our watch has not shown it. A paused report will never tell.
                occupancy.shrinks(entry.starting(), Allocation.NOTHING, inputs.paused());
            } else {
                occupancy.holds(entry.starting());
                if (unavailable == null || unavailable.kind() == NodeUnavailable.Kind.CatchingUp) {
                    unavailable = unidentified(
                            entry, byName.get(entry.name()), inputs.node().name());
                }
            }
        }
        occupancy.holds(estimate.measuredCpus());
        if (estimate.overstates() || !report.hidden().leakedMemory().isEmpty()) {
            occupancy.overstated();
        }
        List<PodInfo> uncovered = inputs.pods().stream()
                .filter(pod -> pod.isLive()
                        && !covered.contains(pod.uid())
                        && pod.demand().holdsOn(empty.machine()))
                .toList();
        uncovered.forEach(occupancy::arrives);
        return new ReportCoverage(
                occupancy.build(empty.emptyWith(report.hidden(), !estimate.guessedCpuIds())), uncovered, unavailable);
    }

    private static void count(ListedPod entry, PodInfo pod, boolean mayEnd, Occupancy.Builder occupancy) {
        Allocation now = pod.stage() == Stage.STARTED ? entry.running() : entry.starting();
        if (pod.stage() == Stage.FINISHED || pod.terminating()) {
            occupancy.shrinks(now, Allocation.NOTHING, pod.stage() == Stage.FINISHED);
        } else if (mayEnd) {
            occupancy.holdsForNow(entry.running());
            occupancy.shrinks(now.minus(entry.running()), Allocation.NOTHING, false);
        } else {
            occupancy.shrinks(now, entry.running(), false);
        }
    }

    private static NodeUnavailable unidentified(ListedPod entry, @Nullable PodInfo namesake, String node) {
        if (namesake != null) {
            return new NodeUnavailable(
                    NodeUnavailable.Kind.CatchingUp, "its report does not yet tell what " + entry.name() + " holds");
        }
        // The kubelet adds its node's name to that of every static pod.
        return entry.mirrored() || entry.name().name().endsWith("-" + node)
                ? new NodeUnavailable(
                        NodeUnavailable.Kind.UnaccountedPod,
                        "its kubelet runs the static pod " + entry.name()
                                + ", whose requests are unknown until it has a mirror pod")
                : new NodeUnavailable(
                        NodeUnavailable.Kind.LostPod,
                        "its kubelet runs " + entry.name()
                                + ", which the API server does not have, as after a restore of etcd");
    }
}
