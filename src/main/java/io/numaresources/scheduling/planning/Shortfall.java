package io.numaresources.scheduling.planning;

import io.numaresources.k8s.Quantities;
import io.numaresources.kubelet.NodeState;
import io.numaresources.kubelet.pod.PodDemand;
import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.model.machine.Allocation;
import io.numaresources.model.report.ListedPod;
import io.numaresources.scheduling.cache.NodeInfo;
import io.numaresources.scheduling.fastpath.PodRequestVector;
import io.numaresources.scheduling.fastpath.ZoneCapacity;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a node lacks for some pods, in all and in each zone, as a row of numbers. Victims must free at least that, so most
 * sets of them are ruled out without asking the kubelet's model.
 */
final class Shortfall {
    private static final int TOTALS = -1;

    private final NodeInfo node;
    private final List<String> resources = new ArrayList<>();
    private final List<Integer> zones = new ArrayList<>();
    private final long[] lacking;
    private final boolean someZoneSuffices;

    /** {@code node} is as it will be once it has settled. */
    Shortfall(NodeInfo node, List<PodInfo> pods) {
        this.node = node;
        var amounts = new ArrayList<Long>();
        Map<String, Long> allocatable = node.inputs().node().allocatable();
        var asked = new HashMap<String, Long>();
        pods.forEach(pod -> Quantities.addTo(asked, pod.demand().requests()));
        Map<String, Long> requested = node.requested();
        asked.forEach((resource, amount) -> {
            long all = allocatable.getOrDefault(resource, 0L);
            // DRA may serve a resource that the node does not have.
            if (all > 0 && amount > Math.max(0, all - requested.getOrDefault(resource, 0L))) {
                add(TOTALS, resource, Quantities.sum(amount, requested.getOrDefault(resource, 0L)) - all, amounts);
            }
        });
        ZoneCapacity room = node.room();
        PodDemand last = pods.getLast().demand();
        Map<Integer, Map<String, Long>> byZone =
                room == null || node.extendedResources().leavesToDra(last)
                        ? Map.of()
                        : room.lacking(new PodRequestVector(last));
        someZoneSuffices = byZone.isEmpty()
                || byZone.values().stream()
                        .anyMatch(zone -> zone.values().stream().allMatch(amount -> amount == 0));
        if (!someZoneSuffices) {
            byZone.forEach((zone, missing) -> missing.forEach((resource, amount) ->
                    add(zone, resource, resource.equals(Quantities.CPU) ? amount * 1_000 : amount, amounts)));
        }
        lacking = amounts.stream().mapToLong(Long::longValue).toArray();
    }

    private void add(int zone, String resource, long amount, List<Long> amounts) {
        zones.add(zone);
        resources.add(resource);
        amounts.add(amount);
    }

    long[] nothing() {
        return new long[lacking.length];
    }

    /** The most that this pod's end can do for each number. */
    long[] freedBy(PodInfo pod) {
        long[] freed = nothing();
        Allocation held = someZoneSuffices ? null : allocationOf(pod);
        for (int i = 0; i < freed.length; i++) {
            int zone = zones.get(i);
            long amount = pod.demand().requests().getOrDefault(resources.get(i), 0L);
            if (zone != TOTALS && held == null) {
                amount = pod.demand().needsAlignment() ? lacking[i] : 0;
            } else if (zone != TOTALS && held != null && !isIn(held, zone)) {
                amount = 0;
            }
            freed[i] = Math.min(amount, lacking[i]);
        }
        return freed;
    }

    /** Whether the two together make up the totals, and some one zone. */
    boolean isMadeUpBy(long[] some, long[] more) {
        boolean anyZone = someZoneSuffices;
        boolean thisZone = true;
        for (int i = 0; i < lacking.length; i++) {
            boolean enough = some[i] >= lacking[i] - more[i];
            int zone = zones.get(i);
            if (zone == TOTALS && !enough) {
                return false;
            }
            thisZone &= enough;
            if (i + 1 == lacking.length || zones.get(i + 1) != zone) {
                anyZone |= zone != TOTALS && thisZone;
                thisZone = true;
            }
        }
        return anyZone;
    }

    /** Whether the pod is known to hold nothing in the zone. */
    boolean isOutside(PodInfo pod, int zone) {
        Allocation held = allocationOf(pod);
        return held != null && !isIn(held, zone);
    }

    /** Null unless the report tells all that it holds, and that is no more than it asks for. */
    private @Nullable Allocation allocationOf(PodInfo pod) {
        PodDemand demand = pod.demand();
        return demand.hidesResources() || !demand.unmodelled().isEmpty() || demand.podLevel() != null
                ? null
                : node.listed(pod).map(ListedPod::listed).orElse(null);
    }

    private boolean isIn(Allocation held, int zone) {
        for (Allocation.MemoryBlock block : held.memory()) {
            if (block.zones().contains(zone)) {
                return true;
            }
        }
        NodeState state = node.expected().orElseThrow();
        return held.devices().stream().anyMatch(devices -> devices.zones().contains(zone))
                || state.minus(new Allocation(held.cpus(), List.of(), List.of()))
                                .free(Quantities.CPU, zone)
                        > state.free(Quantities.CPU, zone);
    }
}
