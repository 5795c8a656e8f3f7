package io.numaresources.e2e;

import static io.numaresources.e2e.Stack.NAMESPACE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.authorization.v1.SubjectAccessReviewBuilder;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.ConfigBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.numaresources.api.Names;
import io.numaresources.api.NodeResourceTopology;
import io.numaresources.runtime.metrics.Scraper;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the installed stack rejects. */
class SecurityIT {
    private static final Lab LAB = Lab.get();

    @BeforeAll
    static void install() {
        Stack.install(LAB);
    }

    @Test
    void anExporterWritesItsOwnNodesReportAndNoOther() {
        Pod exporter = pod("name=resource-topology");
        String own = exporter.getSpec().getNodeName();
        String other = own.equals("node-0") ? "node-1" : "node-0";

        try (KubernetesClient bound = asExporter(
                        "--bound-object-kind=Pod",
                        "--bound-object-name=" + exporter.getMetadata().getName());
                KubernetesClient unbound = asExporter()) {
            assertThat(rewrite(bound, own).getMetadata().getName()).isEqualTo(own);
            assertThatThrownBy(() -> rewrite(bound, other))
                    .hasMessageContaining("only the NodeResourceTopology of the node that it runs on");
            assertThatThrownBy(() -> rewrite(unbound, own))
                    .hasMessageContaining("only the NodeResourceTopology of the node that it runs on");
        }
    }

    @Test
    void anotherPodReachesTheSchedulersProbesButNotTheExtendersVerbs() {
        String address = pod("app=secondary-scheduler").getStatus().getPodIP();
        Pod caller = new PodBuilder()
                .withNewMetadata()
                .withName("extender-caller")
                .withNamespace("default")
                .endMetadata()
                .withNewSpec()
                .withRestartPolicy("Never")
                .addNewContainer()
                .withName("main")
                .withImage(Lab.BUSYBOX)
                .withCommand(
                        "sh",
                        "-c",
                        "wget -qO- http://%s:%d/healthz && wget -qO- --post-data={} http://%s:%d/filter"
                                .formatted(address, Names.HEALTH_PORT, address, Names.EXTENDER_PORT))
                .endContainer()
                .endSpec()
                .build();
        var handle = LAB.client().resource(caller);
        handle.create();
        try {
            LAB.await(
                    "the caller to end",
                    () -> List.of("Succeeded", "Failed")
                            .contains(handle.get().getStatus().getPhase()));

            assertThat(LAB.kubectl("logs", "-n", "default", "extender-caller")).contains("ok", "Connection refused");
        } finally {
            handle.withGracePeriod(0).delete();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"app=numaresources-operator", "app=secondary-scheduler", "name=resource-topology"})
    void onlyAnAuthorizedCallerScrapes(String role) {
        Pod pod = pod(role);
        String stranger =
                LAB.kubectl("create", "token", "default", "-n", "default").strip();

        assertThat(Scraper.get(Metrics.urlOf(pod), null).code()).isEqualTo(401);
        assertThat(Scraper.get(Metrics.urlOf(pod), "not-a-token").code()).isEqualTo(401);
        assertThat(Scraper.get(Metrics.urlOf(pod), stranger).code()).isEqualTo(403);
        try (var metrics = new Metrics(LAB)) {
            assertThat(LAB.awaitValue("a scrape", () -> metrics.scrape(pod), response -> response.code() == 200)
                            .body())
                    .contains("numa_");
        }
    }

    @Test
    void everyPodButTheExporterPassesRestrictedAndAllHaveReadOnlyRoots() {
        Command check = LAB.tryKubectl(
                "",
                "label",
                "namespace",
                NAMESPACE,
                "pod-security.kubernetes.io/enforce=restricted",
                "--overwrite",
                "--dry-run=server");

        // The server lists the pods that the level would reject, those of one controller as one.
        assertThat(check.err().lines().skip(1))
                .isNotEmpty()
                .allMatch(line -> line.startsWith("Warning: numaresourcesoperator-"));
        assertThat(LAB.client().pods().inNamespace(NAMESPACE).list().getItems())
                .flatMap(pod -> pod.getSpec().getContainers())
                .allMatch(container -> container.getSecurityContext().getReadOnlyRootFilesystem())
                .noneMatch(container -> container.getSecurityContext().getAllowPrivilegeEscalation());
    }

    @ParameterizedTest
    @ValueSource(strings = {Stack.OPERATOR, "secondary-scheduler", "rte"})
    void noRoleHasADangerousRight(String account) {
        assertThat(may(account, "list", "", "nodes", "")).isTrue();

        assertThat(may(account, "get", "", "secrets", "")).isFalse();
        assertThat(may(account, "list", "", "secrets", "")).isFalse();
        assertThat(may(account, "get", "", "nodes", "proxy")).isFalse();
        assertThat(may(account, "create", "", "pods", "exec")).isFalse();
        for (String verb : List.of("escalate", "bind", "create", "update")) {
            assertThat(may(account, verb, "rbac.authorization.k8s.io", "clusterroles", ""))
                    .isFalse();
        }
        assertThat(may(account, "update", "apiextensions.k8s.io", "customresourcedefinitions", ""))
                .isFalse();
        assertThat(LAB.kubectl("auth", "can-i", "--list", "-n", NAMESPACE, "--as=" + user(account))
                        .lines()
                        .filter(line -> !line.startsWith(" ")))
                .noneMatch(line -> line.contains("*"));
    }

    private static boolean may(String account, String verb, String group, String resource, String subresource) {
        return LAB.client()
                .authorization()
                .v1()
                .subjectAccessReview()
                .create(new SubjectAccessReviewBuilder()
                        .withNewSpec()
                        .withUser(user(account))
                        .withNewResourceAttributes()
                        .withNamespace(List.of("secrets", "pods").contains(resource) ? NAMESPACE : null)
                        .withVerb(verb)
                        .withGroup(group)
                        .withResource(resource)
                        .withSubresource(subresource)
                        .endResourceAttributes()
                        .endSpec()
                        .build())
                .getStatus()
                .getAllowed();
    }

    private static String user(String account) {
        return "system:serviceaccount:" + NAMESPACE + ":" + account;
    }

    private static NodeResourceTopology rewrite(KubernetesClient client, String node) {
        NodeResourceTopology report =
                client.resources(NodeResourceTopology.class).withName(node).get();
        return client.resource(report).dryRun().update();
    }

    private static KubernetesClient asExporter(String... tokenOptions) {
        String[] args = Stream.concat(Stream.of("create", "token", "rte", "-n", NAMESPACE), Stream.of(tokenOptions))
                .toArray(String[]::new);
        Config admin = LAB.client().getConfiguration();
        return new KubernetesClientBuilder()
                .withConfig(new ConfigBuilder(Config.empty())
                        .withMasterUrl(admin.getMasterUrl())
                        .withCaCertFile(admin.getCaCertFile())
                        .withOauthToken(LAB.kubectl(args).strip())
                        .build())
                .build();
    }

    private static Pod pod(String labels) {
        return Stack.awaitPod(LAB, NAMESPACE, labels, _ -> true);
    }
}
