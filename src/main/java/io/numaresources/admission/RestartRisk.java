package io.numaresources.admission;

import io.numaresources.topology.KubeletPolicy;

/**
 * Under {@code full-pcpus-only} a restarted kubelet checks each running container against the free cores, as if it held
 * none, and kills the pod if they are too few.
 */
public final class RestartRisk {

    private RestartRisk() {}

    /** A version that cannot be read counts as affected. */
    public static boolean affected(KubeletPolicy policy, String kubeletVersion) {
        return policy.fullPcpusOnly() && KubeletRelease.restartKills(kubeletVersion);
    }

    /** A running container with more exclusive CPUs than this does not survive a restart of an affected kubelet. */
    public static int largestSurvivor(NodeState node) {
        return node.layout().cpus.onUnreservedCores(node.freeCpus());
    }
}
