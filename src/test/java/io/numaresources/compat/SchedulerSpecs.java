package io.numaresources.compat;

import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.numaresources.api.NUMAResourcesScheduler;
import java.util.List;

/** Resources and images for tests. */
public final class SchedulerSpecs {
    public static final KubernetesSerialization YAML = new KubernetesSerialization();

    private SchedulerSpecs() {}

    /** A resource whose spec is given as the inside of a YAML flow mapping. */
    public static NUMAResourcesScheduler resource(String spec) {
        return YAML.unmarshal("""
                apiVersion: nodetopology.openshift.io/v1
                kind: NUMAResourcesScheduler
                metadata: {name: numaresourcesscheduler, uid: the-resource, generation: 1}
                spec: {%s}
                """.formatted(spec), NUMAResourcesScheduler.class);
    }

    public static CheckResult<SchedulerSettings> parse(String spec) {
        return SpecParser.parse(resource(spec), OfflinePlatform.of("v1.34.3", false));
    }

    /** The verdict on an image of some version, such as 4.14, and a server of some version, such as v1.29.4. */
    public static CheckResult<ImageConfiguration> judge(String spec, String image, String server) {
        return Compatibility.judge(
                parse(spec).accepted().orElseThrow(), capabilities(image), OfflinePlatform.of(server, false));
    }

    public static Capabilities capabilities(String version) {
        return Capabilities.of(SchedulerVersion.fromTag(version).orElseThrow(), List.of());
    }
}
