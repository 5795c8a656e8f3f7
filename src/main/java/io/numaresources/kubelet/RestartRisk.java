package io.numaresources.kubelet;

import io.numaresources.model.machine.KubeletPolicy;

/**
 * The rule by which a kubelet's restart kills pods. Under {@code full-pcpus-only} it checks each running container
 * against the free cores, as if it held none, and kills the pod if they are too few.
 *
 * @see <a href="https://github.com/kubernetes/kubernetes/blob/release-1.36/pkg/kubelet/cm/cpumanager/policy_static.go">policy_static.go</a>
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
