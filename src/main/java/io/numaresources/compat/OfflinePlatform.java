package io.numaresources.compat;

import io.numaresources.api.MachineConfigPool;
import io.numaresources.api.Platform;
import io.numaresources.k8s.KubernetesVersion;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** A cluster of some version with its default APIs, and with the NodeResourceTopology CRD that the operator adds. */
public final class OfflinePlatform {
    private OfflinePlatform() {}

    public static Platform of(String gitVersion, boolean openShift) {
        Set<String> apis = new HashSet<>(SchedulerReleases.apisServedBy(KubernetesVersion.minorOf(gitVersion)));
        if (openShift) {
            apis.add("security.openshift.io/v1/securitycontextconstraints");
            apis.add(MachineConfigPool.API_VERSION + "/" + MachineConfigPool.PLURAL);
        }
        return new Platform(gitVersion, apis, List.of(443, 6443));
    }
}
