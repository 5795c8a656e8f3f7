package io.numaresources.scheduling.planning;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.Affinity;
import io.fabric8.kubernetes.api.model.ContainerPort;
import io.fabric8.kubernetes.api.model.NodeSelectorTerm;
import io.fabric8.kubernetes.api.model.PodAffinity;
import io.fabric8.kubernetes.api.model.PodAffinityTerm;
import io.fabric8.kubernetes.api.model.PodAntiAffinity;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Toleration;
import io.fabric8.kubernetes.api.model.TopologySpreadConstraint;
import io.fabric8.kubernetes.api.model.Volume;
import io.numaresources.k8s.NodeMatching;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A pod's hard rules about other pods, which kube-scheduler checks and a plan must not break.
 *
 * @param nodeSelector with {@code nodeTerms} and {@code tolerations}, the nodes whose domains count for its spread
 * @param claims the names of its PersistentVolumeClaims
 */
public record PodConstraints(
        List<ContainerPort> hostPorts,
        List<PodAffinityTerm> antiAffinity,
        List<PodAffinityTerm> affinity,
        List<TopologySpreadConstraint> spread,
        Map<String, String> nodeSelector,
        List<NodeSelectorTerm> nodeTerms,
        List<Toleration> tolerations,
        List<String> claims) {

    static PodConstraints of(PodSpec spec) {
        return new PodConstraints(
                hostPorts(spec),
                antiAffinity(spec),
                Optional.ofNullable(spec.getAffinity())
                        .map(Affinity::getPodAffinity)
                        .map(PodAffinity::getRequiredDuringSchedulingIgnoredDuringExecution)
                        .orElse(List.of()),
                spec.getTopologySpreadConstraints().stream()
                        .filter(rule -> "DoNotSchedule".equals(rule.getWhenUnsatisfiable()))
                        .toList(),
                spec.getNodeSelector(),
                NodeMatching.requiredTerms(spec),
                spec.getTolerations(),
                spec.getVolumes().stream()
                        .map(Volume::getPersistentVolumeClaim)
                        .filter(Objects::nonNull)
                        .map(claim -> String.valueOf(claim.getClaimName()))
                        .toList());
    }

    static List<ContainerPort> hostPorts(PodSpec spec) {
        return Stream.concat(
                        spec.getContainers().stream(),
                        spec.getInitContainers().stream().filter(init -> "Always".equals(init.getRestartPolicy())))
                .flatMap(container -> container.getPorts().stream())
                .filter(port -> port.getHostPort() != null && port.getHostPort() > 0)
                .toList();
    }

    static List<PodAffinityTerm> antiAffinity(PodSpec spec) {
        return Optional.ofNullable(spec.getAffinity())
                .map(Affinity::getPodAntiAffinity)
                .map(PodAntiAffinity::getRequiredDuringSchedulingIgnoredDuringExecution)
                .orElse(List.of());
    }

    public boolean isEmpty() {
        return hostPorts.isEmpty() && antiAffinity.isEmpty() && affinity.isEmpty() && spread.isEmpty();
    }

    public boolean sharesAPortWith(PodConstraints other) {
        return hostPorts.stream()
                .anyMatch(ours -> other.hostPorts.stream()
                        .anyMatch(theirs -> ours.getHostPort().equals(theirs.getHostPort())
                                && protocol(ours).equals(protocol(theirs))
                                && (isAnyAddress(ours)
                                        || isAnyAddress(theirs)
                                        || ours.getHostIP().equals(theirs.getHostIP()))));
    }

    private static String protocol(ContainerPort port) {
        return requireNonNullElse(port.getProtocol(), "TCP");
    }

    private static boolean isAnyAddress(ContainerPort port) {
        return List.of("", "0.0.0.0").contains(requireNonNullElse(port.getHostIP(), ""));
    }

    /** For comparing pods whose volumes kube-scheduler has already checked. */
    public PodConstraints withoutClaims() {
        return new PodConstraints(
                hostPorts, antiAffinity, affinity, spread, nodeSelector, nodeTerms, tolerations, List.of());
    }
}
