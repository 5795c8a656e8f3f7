package io.numaresources.api;

import io.numaresources.k8s.KubernetesVersion;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The cluster's Kubernetes version and APIs.
 *
 * @param gitVersion as the server gives it, such as {@code v1.33.4-eks-e386d34}
 * @param minor the release whose APIs and behaviour the server offers, which is below its own while it emulates one
 * @param apis every resource served, such as {@code storage.k8s.io/v1/csinodes} and {@code v1/pods}
 * @param apiServerPorts of the {@code kubernetes} Service and its endpoints; a network policy may see either
 * @param apiServerByName whether pods are given a host name for the API server, and so need DNS
 * @param tlsProfile null where the cluster has none, which is everywhere but on OpenShift
 */
public record Platform(
        String gitVersion,
        int minor,
        Set<String> apis,
        List<Integer> apiServerPorts,
        boolean apiServerByName,
        @Nullable TlsProfile tlsProfile) {
    /** Of the oldest Kubernetes that the operator runs on. */
    public static final int OLDEST_MINOR = 29;

    public Platform {
        apis = Set.copyOf(apis);
        apiServerPorts = apiServerPorts.stream().distinct().sorted().toList();
    }

    public Platform(String gitVersion, Set<String> apis, List<Integer> apiServerPorts) {
        this(gitVersion, KubernetesVersion.minorOf(gitVersion), apis, apiServerPorts, false, null);
    }

    public boolean serves(String groupVersion, String plural) {
        return apis.contains(groupVersion + "/" + plural);
    }

    /** The first of these versions in which the resource is served. */
    public Optional<String> versionOf(String plural, String... groupVersions) {
        return Stream.of(groupVersions)
                .filter(version -> serves(version, plural))
                .findFirst();
    }

    /** The core API group has the empty name. */
    public boolean servesAnyVersion(String group, String plural) {
        String prefix = group.isEmpty() ? "v1/" : group + "/";
        return apis.stream().anyMatch(api -> api.startsWith(prefix) && api.endsWith("/" + plural));
    }

    public boolean openShift() {
        return serves("security.openshift.io/v1", "securitycontextconstraints")
                || serves("config.openshift.io/v1", "clusterversions");
    }

    public boolean emulates() {
        return minor < KubernetesVersion.minorOf(gitVersion);
    }

    /** The server's version, as messages give it. */
    public String version() {
        return emulates() ? gitVersion + ", emulating 1." + minor : gitVersion;
    }
}
