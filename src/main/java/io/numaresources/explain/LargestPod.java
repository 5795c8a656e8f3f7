package io.numaresources.explain;

import static io.numaresources.admission.Quantities.CPU;
import static io.numaresources.admission.Quantities.MEMORY;
import static io.numaresources.explain.Amounts.MEBIBYTE;

import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import io.numaresources.placement.Fit;
import io.numaresources.placement.NodeLedger;
import io.numaresources.placement.PodFacts;
import io.numaresources.topology.CpuSet;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongPredicate;

/** The Guaranteed pod of one container with the most CPUs that the scheduler would bind, and the most memory for it. */
public record LargestPod(long cpus, long memoryBytes) {
    static Optional<LargestPod> on(NodeLedger node, Snapshot cluster) {
        long mostMebibytes = left(node, MEMORY) / MEBIBYTE;
        // Not a bisection: under restricted, a pod too wide for any zone may fit where a smaller one does not.
        for (long count = Math.min(left(node, CPU) / 1000, CpuSet.MAX_CPUS); count > 0 && mostMebibytes > 0; count--) {
            long cpus = count;
            LongPredicate fits = mebibytes -> fits(cpus, mebibytes, node, cluster);
            if (fits.test(mostMebibytes)) {
                return Optional.of(new LargestPod(cpus, mostMebibytes * MEBIBYTE));
            }
            if (fits.test(1)) {
                return Optional.of(new LargestPod(cpus, Bisection.highest(1, mostMebibytes, fits) * MEBIBYTE));
            }
        }
        return Optional.empty();
    }

    private static long left(NodeLedger node, String resource) {
        return node.inputs().node().allocatable().getOrDefault(resource, 0L)
                - node.requested().getOrDefault(resource, 0L);
    }

    private static boolean fits(long cpus, long mebibytes, NodeLedger node, Snapshot cluster) {
        PodFacts pod = PodFacts.of(new PodBuilder()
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
        return cluster.placer().fit(pod, node.inputs().node().name(), cluster.now()) instanceof Fit.Fits;
    }
}
