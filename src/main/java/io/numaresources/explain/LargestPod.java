package io.numaresources.explain;

import static io.numaresources.explain.Amounts.MEBIBYTE;
import static io.numaresources.k8s.Quantities.CPU;
import static io.numaresources.k8s.Quantities.MEMORY;

import io.numaresources.k8s.Quantities;
import io.numaresources.kubelet.NodeResourcesFit;
import io.numaresources.kubelet.pod.PodDemand;
import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.model.machine.CpuSet;
import io.numaresources.model.machine.KubeletPolicy;
import io.numaresources.scheduling.FilterResult;
import io.numaresources.scheduling.cache.NodeInfo;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.LongPredicate;
import java.util.function.Predicate;

/**
 * The Guaranteed pod of one container with the most CPUs that the scheduler would bind, and the most of all else for it.
 *
 * @param others huge pages in bytes, and devices
 */
public record LargestPod(long cpus, long memoryBytes, Map<String, Long> others) {
    static Optional<LargestPod> on(NodeInfo node, ClusterSnapshot cluster) {
        Map<String, Long> left = NodeResourcesFit.left(node.inputs().node().allocatable(), node.requested());
        long memory = left.getOrDefault(MEMORY, 0L) / MEBIBYTE * MEBIBYTE;
        Predicate<Map<String, Long>> fits = amounts -> fits(amounts, node, cluster);
        // Not a bisection: under restricted, a pod too wide for any zone may fit where a smaller one does not.
        for (long cpus = Math.min(left.getOrDefault(CPU, 0L) / 1000, mostCpus(node)); cpus > 0 && memory > 0; cpus--) {
            var amounts = new HashMap<>(Map.of(CPU, cpus * 1000, MEMORY, memory));
            if (!fits.test(amounts) && !raise(amounts, MEMORY, MEBIBYTE, memory, fits)) {
                continue;
            }
            var others = new TreeMap<String, Long>(Amounts.IN_ORDER);
            for (String resource : new TreeSet<>(left.keySet())) {
                if ((Quantities.isHugePages(resource) || Quantities.isExtended(resource))
                        && raise(
                                amounts,
                                resource,
                                new ContainerRequest(0, "", resource, 0).step(),
                                left.getOrDefault(resource, 0L),
                                fits)) {
                    others.put(resource, amounts.getOrDefault(resource, 0L));
                }
            }
            return Optional.of(new LargestPod(cpus, amounts.getOrDefault(MEMORY, 0L), others));
        }
        return Optional.empty();
    }

    public Map<String, Long> amounts() {
        var amounts = new HashMap<>(others);
        amounts.putAll(Map.of(CPU, cpus, MEMORY, memoryBytes));
        return amounts;
    }

    private static long mostCpus(NodeInfo node) {
        return node.expected()
                .filter(state -> state.machine().policy().staticCpus()
                        && state.machine().policy().alignment() == KubeletPolicy.Alignment.SINGLE_NUMA_NODE)
                .map(state -> state.machine().zones().stream()
                        .mapToLong(zone -> state.free(CPU, zone.id()))
                        .max()
                        .orElse(0))
                .orElse((long) CpuSet.MAX_CPUS);
    }

    /** Gives the pod the most of the resource that fits, or returns false and leaves it with none. */
    private static boolean raise(
            Map<String, Long> amounts, String resource, long step, long most, Predicate<Map<String, Long>> fits) {
        LongPredicate passes = steps -> {
            amounts.put(resource, steps * step);
            return fits.test(amounts);
        };
        long all = most / step;
        long steps = all == 0 || passes.test(all) ? all : passes.test(1) ? BinarySearch.highest(1, all, passes) : 0;
        amounts.compute(resource, (_, _) -> steps == 0 ? null : steps * step);
        return steps > 0;
    }

    private static boolean fits(Map<String, Long> amounts, NodeInfo node, ClusterSnapshot cluster) {
        return cluster.evaluator()
                        .fit(
                                PodInfo.pending(PodDemand.guaranteed(amounts)),
                                node.inputs().node().name(),
                                cluster.now())
                instanceof FilterResult.Fits;
    }
}
