package io.numaresources.render.exporter;

import io.fabric8.kubernetes.api.model.GenericKubernetesResourceBuilder;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServiceBuilder;
import io.numaresources.api.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The Services and the ServiceMonitor by which Prometheus finds all three roles. */
public final class Monitoring {
    static final Map<String, String> OPERATOR_LABELS = Map.of("app", "numaresources-operator");

    /** Its value becomes the job label of the scraped series. */
    private static final String JOB = Names.PREFIX + "metrics";

    private static final String PORT = "metrics-port";

    /** The one certificate of all roles is made out to this Service. */
    private static final String OPERATOR_SERVICE = "numaresources-operator-metrics-service";

    private Monitoring() {}

    public static List<HasMetadata> render(ExporterRenderContext renderContext) {
        List<HasMetadata> objects = new ArrayList<>(List.of(
                service(renderContext, OPERATOR_SERVICE, "numaresources-operator", OPERATOR_LABELS),
                service(
                        renderContext,
                        "numaresources-extender-metrics-service",
                        "numaresources-extender",
                        Map.of("app", "secondary-scheduler")),
                service(
                        renderContext,
                        "numaresources-rte-metrics-service",
                        "numaresources-exporter",
                        ExporterDaemonSet.LABELS)));
        if (renderContext.platform().serves("monitoring.coreos.com/v1", "servicemonitors")) {
            objects.add(serviceMonitor(renderContext));
        }
        return objects;
    }

    private static Service service(
            ExporterRenderContext renderContext, String name, String job, Map<String, String> pods) {
        return new ServiceBuilder()
                .withNewMetadataLike(renderContext.named(name))
                .addToLabels(JOB, job)
                .withAnnotations(
                        renderContext.platform().openShift() && name.equals(OPERATOR_SERVICE)
                                ? Map.of(
                                        "service.beta.openshift.io/serving-cert-secret-name",
                                        Names.METRICS_CERTIFICATE_SECRET)
                                : Map.of())
                .endMetadata()
                .withNewSpec()
                .withSelector(pods)
                .addNewPort()
                .withName(PORT)
                .withPort(Names.METRICS_PORT)
                .withNewTargetPort(Names.METRICS_PORT)
                .endPort()
                .endSpec()
                .build();
    }

    private static HasMetadata serviceMonitor(ExporterRenderContext renderContext) {
        Map<String, Object> endpoint = Map.of(
                "port",
                PORT,
                "scheme",
                "https",
                "bearerTokenFile",
                "/var/run/secrets/kubernetes.io/serviceaccount/token",
                "tlsConfig",
                tlsConfig(renderContext));
        return new GenericKubernetesResourceBuilder()
                .withApiVersion("monitoring.coreos.com/v1")
                .withKind("ServiceMonitor")
                .withMetadata(renderContext.named("numaresources"))
                .addToAdditionalProperties(
                        "spec",
                        Map.of(
                                "jobLabel", JOB,
                                "selector",
                                        Map.of("matchExpressions", List.of(Map.of("key", JOB, "operator", "Exists"))),
                                "endpoints", List.of(endpoint)))
                .build();
    }

    /** OpenShift's service CA always signs. Elsewhere the operator cannot tell, as it may read no Secret. */
    private static Map<String, Object> tlsConfig(ExporterRenderContext renderContext) {
        return renderContext.platform().openShift()
                ? Map.of(
                        "serverName", "%s.%s.svc".formatted(OPERATOR_SERVICE, renderContext.namespace()),
                        "ca", Map.of("configMap", Map.of("name", "openshift-service-ca.crt", "key", "service-ca.crt")))
                : Map.of("insecureSkipVerify", true);
    }
}
