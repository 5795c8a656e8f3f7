package io.numaresources.explain;

import static io.numaresources.explain.Amounts.MEBIBYTE;
import static io.numaresources.k8s.Quantities.CPU;
import static io.numaresources.k8s.Quantities.MEMORY;

import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.model.machine.CpuSet;
import io.numaresources.scheduling.FilterResult;
import io.numaresources.scheduling.cache.NodeInfo;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongPredicate;

/** The Guaranteed pod of one container with the most CPUs that the scheduler would bind, and the most memory for it. */
public record LargestPod(long cpus, long memoryBytes) {
    static Optional<LargestPod> on(NodeInfo node, ClusterSnapshot cluster) {
        long mostMebibytes = left(node, MEMORY) / MEBIBYTE;
        // Not a bisection: under restricted, a pod too wide for any zone may fit where a smaller one does not.
        for (long count = Math.min(left(node, CPU) / 1000, CpuSet.MAX_CPUS); count > 0 && mostMebibytes > 0; count--) {
            long cpus = count;
            LongPredicate fits = mebibytes -> fits(cpus, mebibytes, node, cluster);
            if (fits.test(mostMebibytes)) {
                return Optional.of(new LargestPod(cpus, mostMebibytes * MEBIBYTE));
            }
            if (fits.test(1)) {
                return Optional.of(new LargestPod(cpus, BinarySearch.highest(1, mostMebibytes, fits) * MEBIBYTE));
            }
        }
        return Optional.empty();
    }

    private static long left(NodeInfo node, String resource) {
        return node.inputs().node().allocatable().getOrDefault(resource, 0L)
                - node.requested().getOrDefault(resource, 0L);
    }

    private static boolean fits(long cpus, long mebibytes, NodeInfo node, ClusterSnapshot cluster) {
        PodInfo pod = PodInfo.of(new PodBuilder()
                .withNewMetadata()
                .endMetadata()
                .withNewSpec()
                .addNewContainer()
                .withNewResources()
                .withLimits(Map.of(CPU, new Quantity(Long.toString(cpus)), MEMORY, new Quantity(mebibytes + "Mi")))
                .endResources()
                .endContainer()
                .endSpec()
                .build());
        return cluster.evaluator().fit(pod, node.inputs().node().name(), cluster.now()) instanceof FilterResult.Fits;
    }
}
