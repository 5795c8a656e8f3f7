package io.numaresources.kubelet.topologymanager;

import static io.numaresources.kubelet.Verdict.Rejected.TOPOLOGY_AFFINITY;

import io.numaresources.k8s.Quantities;
import io.numaresources.kubelet.AdmissionErrors;
import io.numaresources.kubelet.ErrorWording;
import io.numaresources.kubelet.RejectionCause;
import io.numaresources.kubelet.Verdict.Rejected;
import io.numaresources.model.machine.KubeletPolicy.Alignment;
import java.util.List;

/** The search for the plainest reason why no set of zones is preferred by every resource manager. */
public final class AffinityErrors {
    private AffinityErrors() {}

    public static Rejected explain(Alignment policy, List<TopologyHints> offers, ZoneSearch search) {
        for (TopologyHints hints : offers) {
            for (ResourceNeed need : hints.needs()) {
                long zones = need.capacity().zones();
                if (need.available().atMost(0, zones, width(policy, hints)) < need.amount()) {
                    return AdmissionErrors.tooLittle(need, width(policy, hints), zones, TOPOLOGY_AFFINITY);
                }
            }
        }
        for (TopologyHints hints : offers) {
            if (search.lowest(hints.zones(), width(policy, hints), hints::mayAccept) == 0) {
                return constrained(hints, width(policy, hints), search);
            }
        }
        int width = width(policy, offers.getFirst());
        if (offers.stream().anyMatch(hints -> width(policy, hints) != width)) {
            List<String> widths = offers.stream()
                    .map(hints -> ErrorWording.amounts(hints.needs()) + " in "
                            + ErrorWording.zoneCount(hints.preferredWidth()))
                    .toList();
            String message =
                    "needs " + ErrorWording.list(widths) + ", but the restricted policy wants the same zones for all";
            return new Rejected(RejectionCause.UNEQUAL_WIDTHS, message, 1, TOPOLOGY_AFFINITY);
        }
        return AdmissionErrors.scattered(
                offers.stream().flatMap(hints -> hints.needs().stream()).toList(), width, TOPOLOGY_AFFINITY);
    }

    public static int width(Alignment policy, TopologyHints hints) {
        return policy == Alignment.SINGLE_NUMA_NODE ? 1 : hints.preferredWidth();
    }

    /** Enough is free of each resource, but not where this manager may take it. */
    private static Rejected constrained(TopologyHints hints, int width, ZoneSearch search) {
        ResourceNeed first = hints.needs().getFirst();
        if (Quantities.isMemory(first.resource())) {
            var untied = new HintSet(first.capacity().zones(), false, hints.needs(), List.of());
            return search.lowest(untied.zones(), width, untied::mayAccept) == 0
                    ? AdmissionErrors.scattered(hints.needs(), width, TOPOLOGY_AFFINITY)
                    : AdmissionErrors.memoryGroup(hints.needs(), width, TOPOLOGY_AFFINITY);
        }
        boolean anchored =
                hints.regions().stream().anyMatch(region -> !region.anchors().isEmpty());
        String message = "needs " + ErrorWording.amounts(hints.needs()) + " in " + ErrorWording.zoneCount(width)
                + (anchored ? ", where the pod's init containers ran; " : "; ") + ErrorWording.free(first);
        return new Rejected(RejectionCause.lackOf(first.resource()), message, 0, TOPOLOGY_AFFINITY);
    }
}
