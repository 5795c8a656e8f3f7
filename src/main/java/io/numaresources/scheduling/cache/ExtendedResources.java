package io.numaresources.scheduling.cache;

import io.numaresources.k8s.Quantities;
import io.numaresources.kubelet.KubeletRelease;
import io.numaresources.kubelet.pod.PodDemand;
import io.numaresources.model.machine.Machine;
import io.numaresources.model.report.Report;
import io.numaresources.scheduling.NodeUnavailable;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The extended resources of a Node that cannot be judged by its report's devices.
 *
 * @param leftToDra those that a device plugin has left behind at 0; kube-scheduler offers the node for one only if a
 *     DeviceClass serves it
 * @param unreported those that are newer than the report, which does not yet tell whether they are devices
 */
public record ExtendedResources(Set<String> leftToDra, Set<String> unreported) {
    static ExtendedResources of(NodeInputs inputs, @Nullable Machine machine) {
        var leftToDra = new HashSet<String>();
        var unreported = new HashSet<String>();
        Set<String> reported =
                inputs.reading() instanceof Report report && !inputs.paused() ? report.extendedResources() : null;
        inputs.node().allocatable().forEach((resource, amount) -> {
            if (machine == null || !Quantities.isExtended(resource)) {
                return;
            }
            if (amount == 0) {
                if (inputs.node().capacity().getOrDefault(resource, 0L) == 0
                        && KubeletRelease.servesExtendedResourcesByDra(machine)) {
                    leftToDra.add(resource);
                }
            } else if (reported != null
                    && !reported.contains(resource)
                    && machine.devices().stream()
                            .noneMatch(devices -> devices.resource().equals(resource))) {
                unreported.add(resource);
            }
        });
        return new ExtendedResources(Set.copyOf(leftToDra), Set.copyOf(unreported));
    }

    public boolean leavesToDra(PodDemand demand) {
        return firstRequested(leftToDra, demand).isPresent();
    }

    Optional<NodeUnavailable> unavailable(PodDemand demand) {
        return firstRequested(unreported, demand)
                .map(resource -> new NodeUnavailable(
                        NodeUnavailable.Kind.CatchingUp,
                        "its report does not yet tell where its " + resource + " are"));
    }

    private static Optional<String> firstRequested(Set<String> resources, PodDemand demand) {
        return resources.isEmpty()
                ? Optional.empty()
                : resources.stream()
                        .filter(resource -> demand.requests().getOrDefault(resource, 0L) > 0)
                        .sorted()
                        .findFirst();
    }
}
