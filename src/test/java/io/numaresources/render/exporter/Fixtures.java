package io.numaresources.render.exporter;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.NodeBuilder;
import io.fabric8.kubernetes.api.model.apps.DaemonSet;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.numaresources.api.MachineConfigPool;
import io.numaresources.api.NUMAResourcesOperatorSpec;
import io.numaresources.api.Platform;
import io.numaresources.k8s.NodeSummary;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

final class Fixtures {
    static final KubernetesSerialization YAML = new KubernetesSerialization();
    static final Platform PLAIN = new Platform("v1.34.3", Set.of(), List.of(443));
    static final Platform OPENSHIFT = new Platform(
            "v1.34.3",
            Set.of(
                    "security.openshift.io/v1/securitycontextconstraints",
                    "machineconfiguration.openshift.io/v1/machineconfigpools"),
            List.of(443, 6443));

    private Fixtures() {}

    /** Labels are written key=value. */
    static Node node(String name, String... labels) {
        var metadata = new NodeBuilder()
                .withNewSpec()
                .endSpec()
                .withNewMetadata()
                .withName(name)
                .addToLabels("kubernetes.io/os", "linux");
        for (String label : labels) {
            String[] parts = label.split("=", 2);
            metadata.addToLabels(parts[0], parts[1]);
        }
        return metadata.endMetadata().build();
    }

    static MachineConfigPool pool(String yaml) {
        return YAML.unmarshal(yaml, MachineConfigPool.class);
    }

    static ExporterRenderContext renderContext(Node... nodes) {
        return renderContext(PLAIN, List.of(), nodes);
    }

    static ExporterRenderContext renderContext(Platform platform, List<MachineConfigPool> pools, Node... nodes) {
        return new ExporterRenderContext(
                "numaresources",
                "example.com/operator:1",
                false,
                platform,
                Stream.of(nodes).map(NodeSummary::of).toList(),
                pools);
    }

    static NUMAResourcesOperatorSpec spec(String yaml) {
        // The comment keeps flow-style YAML from being taken for JSON.
        return YAML.unmarshal("# spec\n" + yaml, NUMAResourcesOperatorSpec.class);
    }

    static List<DaemonSet> daemonSets(String yaml, ExporterRenderContext renderContext) {
        GroupPlan plan = GroupPlan.of(spec(yaml), renderContext);
        return plan.groups().stream()
                .map(group -> new ExporterDaemonSet(group, plan.image(), spec(yaml), renderContext).render())
                .toList();
    }
}
