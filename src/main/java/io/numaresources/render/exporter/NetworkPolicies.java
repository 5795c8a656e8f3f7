package io.numaresources.render.exporter;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyBuilder;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyEgressRule;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyIngressRule;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyPort;
import io.numaresources.api.Names;
import io.numaresources.api.Platform;
import io.numaresources.k8s.NodeSummary;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The NetworkPolicies that let the exporters and the operator reach the API server and be scraped, and the exporters
 * reach kubelets.
 */
public final class NetworkPolicies {

    private NetworkPolicies() {}

    /** What is allowed comes before what denies, so that no connection is cut in between. */
    public static List<HasMetadata> render(ExporterRenderContext renderContext) {
        List<Integer> api = renderContext.platform().apiServerPorts();
        List<Integer> apiAndKubelets = Stream.concat(
                        api.stream(), renderContext.nodes().stream().map(NodeSummary::kubeletPort))
                .distinct()
                .sorted()
                .toList();
        List<Integer> metrics = List.of(Names.METRICS_PORT);
        return List.of(
                policy(renderContext, "rte-egress-to-api-server", ExporterDaemonSet.LABELS, List.of(), apiAndKubelets),
                policy(renderContext, "ingress-to-rte-metrics", ExporterDaemonSet.LABELS, metrics, List.of()),
                policy(renderContext, "rte-default-deny-all", ExporterDaemonSet.LABELS, List.of(), List.of()),
                policy(renderContext, "numaresources-operator", Monitoring.OPERATOR_LABELS, metrics, api));
    }

    /** What a pod needs to look the API server up: nothing, on most clusters. OpenShift's DNS pods use port 5353. */
    public static List<NetworkPolicyEgressRule> dns(Platform platform) {
        List<NetworkPolicyPort> ports = Stream.of(53, 5353)
                .flatMap(port -> Stream.of("UDP", "TCP")
                        .map(protocol -> new NetworkPolicyPort(null, new IntOrString(port), protocol)))
                .toList();
        return platform.apiServerByName() ? List.of(new NetworkPolicyEgressRule(ports, List.of())) : List.of();
    }

    private static NetworkPolicy policy(
            ExporterRenderContext renderContext,
            String name,
            Map<String, String> pods,
            List<Integer> in,
            List<Integer> out) {
        return new NetworkPolicyBuilder()
                .withMetadata(renderContext.named(name))
                .withNewSpec()
                .withNewPodSelector()
                .withMatchLabels(pods)
                .endPodSelector()
                .withPolicyTypes("Ingress", "Egress")
                .withIngress(in.isEmpty() ? List.of() : List.of(new NetworkPolicyIngressRule(List.of(), tcp(in))))
                .withEgress(out.isEmpty() ? List.of() : List.of(new NetworkPolicyEgressRule(tcp(out), List.of())))
                .addAllToEgress(out.isEmpty() ? List.of() : dns(renderContext.platform()))
                .endSpec()
                .build();
    }

    private static List<NetworkPolicyPort> tcp(List<Integer> ports) {
        return ports.stream()
                .map(port -> new NetworkPolicyPort(null, new IntOrString(port), "TCP"))
                .toList();
    }
}
