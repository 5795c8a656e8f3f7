package io.numaresources.admission;

import io.numaresources.topology.KubeletPolicy;
import java.util.regex.Pattern;

/**
 * Under {@code full-pcpus-only} a restarted kubelet checks each running container against the free cores, as if it held
 * none, and kills the pod if they are too few (kubernetes#129078).
 */
public final class RestartRisk {
    private static final int FIXED_IN_MINOR = 37;
    private static final Pattern VERSION = Pattern.compile("v?1\\.(\\d{1,4})\\b");

    private RestartRisk() {}

    /** A version that cannot be read counts as affected. */
    public static boolean affected(KubeletPolicy policy, String kubeletVersion) {
        if (!policy.fullPcpusOnly()) {
            return false;
        }
        var version = VERSION.matcher(kubeletVersion);
        return !version.lookingAt() || Integer.parseInt(version.group(1)) < FIXED_IN_MINOR;
    }

    /** A running container with more exclusive CPUs than this does not survive a restart of an affected kubelet. */
    public static int largestSurvivor(NodeState node) {
        return node.layout().cpus.onUnreservedCores(node.freeCpus());
    }
}
