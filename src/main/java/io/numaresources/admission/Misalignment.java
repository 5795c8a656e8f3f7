package io.numaresources.admission;

import static io.numaresources.admission.Verdict.Refused.TOPOLOGY_AFFINITY;

import io.numaresources.admission.Verdict.Refused;
import io.numaresources.topology.KubeletPolicy.Alignment;
import java.util.List;

/** Finds the plainest reason why no set of zones is preferred by every resource manager. */
final class Misalignment {
    private Misalignment() {}

    static Refused explain(Alignment policy, List<Hints> offers, ZoneSearch search) {
        for (Hints hints : offers) {
            for (Need need : hints.needs()) {
                long zones = need.capacity().zones();
                if (need.available().atMost(0, zones, width(policy, hints)) < need.amount()) {
                    return Refusals.tooLittle(need, width(policy, hints), zones, TOPOLOGY_AFFINITY);
                }
            }
        }
        for (Hints hints : offers) {
            if (search.lowest(hints.zones(), width(policy, hints), hints::mayAccept) == 0) {
                return constrained(hints, width(policy, hints), search);
            }
        }
        int width = width(policy, offers.getFirst());
        if (offers.stream().anyMatch(hints -> width(policy, hints) != width)) {
            List<String> widths = offers.stream()
                    .map(hints -> Phrases.amounts(hints.needs()) + " in " + Phrases.zoneCount(hints.preferredWidth()))
                    .toList();
            String message =
                    "needs " + Phrases.list(widths) + ", but the restricted policy wants the same zones for all";
            return new Refused(Cause.UNEQUAL_WIDTHS, message, 1, TOPOLOGY_AFFINITY);
        }
        return Refusals.scattered(
                offers.stream().flatMap(hints -> hints.needs().stream()).toList(), width, TOPOLOGY_AFFINITY);
    }

    static int width(Alignment policy, Hints hints) {
        return policy == Alignment.SINGLE_NUMA_NODE ? 1 : hints.preferredWidth();
    }

    /** Enough is free of each resource, but not where this manager may take it. */
    private static Refused constrained(Hints hints, int width, ZoneSearch search) {
        Need first = hints.needs().getFirst();
        if (Quantities.isMemory(first.resource())) {
            var untied = new Region(first.capacity().zones(), false, hints.needs(), List.of());
            return search.lowest(untied.zones(), width, untied::mayAccept) == 0
                    ? Refusals.scattered(hints.needs(), width, TOPOLOGY_AFFINITY)
                    : Refusals.memoryGroup(hints.needs(), width, TOPOLOGY_AFFINITY);
        }
        boolean anchored =
                hints.regions().stream().anyMatch(region -> !region.anchors().isEmpty());
        String message = "needs " + Phrases.amounts(hints.needs()) + " in " + Phrases.zoneCount(width)
                + (anchored ? ", where the pod's init containers ran; " : "; ") + Phrases.free(first);
        return new Refused(Cause.lackOf(first.resource()), message, 0, TOPOLOGY_AFFINITY);
    }
}
