package io.numaresources.render.scheduler;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.LabelSelectorRequirement;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyBuilder;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyPort;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyPortBuilder;
import io.numaresources.api.Names;
import io.numaresources.render.exporter.NetworkPolicies;
import java.util.List;

/**
 * The scheduler's NetworkPolicies. Its pods reach the API server and are scraped, and probe pods get no network at all.
 */
final class SchedulerNetwork {
    private SchedulerNetwork() {}

    static List<HasMetadata> policies(SchedulerRenderContext renderContext) {
        // Allowing comes first, so that a running scheduler is never cut off in between.
        return List.of(
                policy(renderContext, "scheduler-egress-to-api-server", SchedulerNames.SCHEDULER, SchedulerNames.TRIAL)
                        .editSpec()
                        .withPolicyTypes("Egress")
                        .addNewEgress()
                        .withPorts(ports(renderContext.platform().apiServerPorts()))
                        .endEgress()
                        .addAllToEgress(NetworkPolicies.dns(renderContext.platform()))
                        .endSpec()
                        .build(),
                policy(renderContext, "ingress-to-scheduler-metrics", SchedulerNames.SCHEDULER)
                        .editSpec()
                        .withPolicyTypes("Ingress")
                        .addNewIngress()
                        .withPorts(ports(List.of(Names.METRICS_PORT)))
                        .endIngress()
                        .endSpec()
                        .build(),
                policy(
                                renderContext,
                                "scheduler-default-deny-all",
                                SchedulerNames.SCHEDULER,
                                SchedulerNames.TRIAL,
                                SchedulerNames.PROBE)
                        .editSpec()
                        .withPolicyTypes("Ingress", "Egress")
                        .endSpec()
                        .build());
    }

    private static NetworkPolicyBuilder policy(SchedulerRenderContext renderContext, String name, String... apps) {
        return new NetworkPolicyBuilder()
                .withMetadata(renderContext.metadata(name))
                .withNewSpec()
                .withNewPodSelector()
                .withMatchExpressions(new LabelSelectorRequirement(SchedulerNames.APP, "In", List.of(apps)))
                .endPodSelector()
                .endSpec();
    }

    private static List<NetworkPolicyPort> ports(List<Integer> ports) {
        return ports.stream()
                .map(port -> new NetworkPolicyPortBuilder()
                        .withProtocol("TCP")
                        .withPort(new IntOrString(port))
                        .build())
                .toList();
    }
}
