package io.numaresources.compat;

import io.numaresources.api.Platform;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A cluster of some version with its default APIs, and with the NodeResourceTopology CRD that the operator adds. */
public final class OfflinePlatform {
    private static final Map<String, Integer> SERVED_SINCE =
            Map.of("resource.k8s.io/v1/", 34, "storage.k8s.io/v1/csistoragecapacities", 24, "policy/v1/", 21);

    private OfflinePlatform() {}

    public static Platform of(String gitVersion, boolean openShift) {
        Set<String> apis = new HashSet<>(Releases.allApis());
        SERVED_SINCE.forEach((prefix, since) ->
                apis.removeIf(api -> api.startsWith(prefix) && Platform.minorOf(gitVersion) < since));
        if (openShift) {
            apis.add("security.openshift.io/v1/securitycontextconstraints");
        }
        return new Platform(gitVersion, apis, List.of(443, 6443));
    }
}
