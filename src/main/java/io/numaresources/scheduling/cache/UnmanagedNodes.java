package io.numaresources.scheduling.cache;

import io.numaresources.kubelet.pod.ContainerDemand;
import io.numaresources.kubelet.pod.PodDemand;
import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.model.machine.KubeletPolicy;
import io.numaresources.model.report.ParsedTopology;
import io.numaresources.model.report.Report;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/**
 * The rules for which pods may go to a node that has no exporter, and whose kubelet's policies are therefore unknown. Even
 * a pod with no whole CPUs can be rejected there: a static memory manager aligns the memory of every Guaranteed pod.
 */
final class UnmanagedNodes {
    /** A node of a NUMA pool may join the cluster a little before it gets the pool's label. */
    static final Duration JOINING = Duration.ofMinutes(5);

    /** The topology manager refuses to start on more, unless it is told otherwise. */
    private static final int MOST_ZONES = 8;

    private UnmanagedNodes() {}

    /** From when the node counts as left out on purpose, and so as one whose kubelet aligns nothing. */
    static Instant leftOutFrom(NodeInputs inputs) {
        return inputs.leftOut() && inputs.reading() instanceof ParsedTopology.Missing
                ? inputs.node().created().plus(JOINING)
                : Instant.MAX;
    }

    static boolean alignsSharedPods(Report report) {
        KubeletPolicy policy = report.machine().policy();
        return policy.staticMemory() || policy.alignment() != KubeletPolicy.Alignment.NONE;
    }

    static boolean takes(NodeInputs inputs, PodDemand pod, Instant now) {
        if (!pod.needsAlignment()) {
            return true;
        }
        return wholeCpus(pod) == 0 && (!now.isBefore(leftOutFrom(inputs)) || fitsSomeZone(inputs, pod));
    }

    /** Whether every kubelet admits the pod: the emptiest zone has at least its share of the memory that is not pinned. */
    private static boolean fitsSomeZone(NodeInputs inputs, PodDemand pod) {
        List<PodDemand> others = inputs.pods().stream()
                .filter(other -> other.stage() != PodInfo.Stage.FINISHED)
                .map(PodInfo::demand)
                .filter(PodDemand::guaranteed)
                .toList();
        double free = inputs.node().allocatable().getOrDefault("memory", 0L)
                - others.stream().mapToDouble(UnmanagedNodes::memory).sum();
        // A neighbour that spans zones would bar them to a pod that does not.
        return containers(pod).noneMatch(ContainerDemand::fractionalBytes)
                && Stream.concat(others.stream(), Stream.of(pod))
                        .allMatch(each -> asksOnlyForMemory(each) && memory(each) <= free / MOST_ZONES);
    }

    private static boolean asksOnlyForMemory(PodDemand pod) {
        return wholeCpus(pod) == 0
                && pod.whole().extended().isEmpty()
                && containers(pod)
                        .flatMap(container -> container.pinnedMemory().keySet().stream())
                        .allMatch("memory"::equals);
    }

    private static int wholeCpus(PodDemand pod) {
        return containers(pod).mapToInt(ContainerDemand::exclusiveCpus).max().orElse(0);
    }

    /** Init containers count in full, as they may keep their memory until the pod has started. */
    private static double memory(PodDemand pod) {
        double ofContainers = pod.containers().stream()
                .mapToDouble(container -> container.pinnedMemory().getOrDefault("memory", 0L))
                .sum();
        return Math.max(ofContainers, pod.requests().getOrDefault("memory", 0L).doubleValue());
    }

    /** Each container and the pod as a whole, as any kind of kubelet may see them. */
    private static Stream<ContainerDemand> containers(PodDemand pod) {
        PodDemand.PodLevel level = pod.podLevel();
        return (level == null ? Stream.of(pod) : Stream.of(level.ignored(), level.byContainer(), level.asAPod()))
                .flatMap(form -> Stream.concat(form.containers().stream(), Stream.of(form.whole())));
    }
}
