package io.numaresources.e2e;

import static io.numaresources.e2e.Stack.NAMESPACE;
import static io.numaresources.health.Conditions.AVAILABLE;
import static io.numaresources.health.Conditions.DEGRADED;
import static io.numaresources.health.Conditions.PROGRESSING;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.apps.DaemonSet;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.numaresources.api.NUMAResourcesOperator;
import io.numaresources.api.ObjectName;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The reconciler of NUMAResourcesOperator. */
class ExportersIT {
    private static final Lab LAB = Lab.get();
    private static final String RESOURCE = "numaresop/numaresourcesoperator";
    private static final String DEFAULT_GROUP = "numaresourcesoperator-all";
    private static final String OPERATOR_PODS = "app=numaresources-operator";
    private static final String PAUSE = "config.numa-operator.openshift.io/pause-reconciliation";

    @BeforeEach
    void install() {
        Stack.install(LAB);
    }

    @AfterEach
    void restore() {
        LAB.kubectl("annotate", RESOURCE, PAUSE + "-");
        setSpec("{}");
    }

    @Test
    void anEmptySpecRunsAnExporterOnEveryNodeAndSaysSo() {
        NUMAResourcesOperator resource = LAB.client()
                .resources(NUMAResourcesOperator.class)
                .withName(NUMAResourcesOperator.NAME)
                .get();

        assertThat(exportersByNode())
                .isEqualTo(Map.of("node-0", List.of(DEFAULT_GROUP), "node-1", List.of(DEFAULT_GROUP)));
        assertThat(resource.getStatus().daemonsets()).containsExactly(new ObjectName(NAMESPACE, DEFAULT_GROUP));
        assertThat(resource.getMetadata().getFinalizers()).isEmpty();
        assertThat(await("Upgradeable", "True", "Upgradeable").getObservedGeneration())
                .isEqualTo(resource.getMetadata().getGeneration());
        assertThat(await(PROGRESSING, "False", PROGRESSING).getMessage()).isEmpty();
        assertThat(await(DEGRADED, "False", DEGRADED).getMessage()).isEmpty();
    }

    @Test
    void driftIsRepairedWhetherItChangesAddsOrDeletesButNotWhilePaused() {
        LAB.kubectl("annotate", RESOURCE, PAUSE + "=enabled");
        await(PROGRESSING, "False", "ReconciliationPaused");
        int rules = LAB.client()
                .rbac()
                .clusterRoles()
                .withName("rte")
                .get()
                .getRules()
                .size();
        LAB.kubectl("patch", "clusterrole/rte", "--type=json", "-p", """
                [{"op": "add", "path": "/rules/-", "value": {"apiGroups": [""], "resources": ["configmaps"], "verbs": ["get"]}}]""");
        LAB.kubectl("delete", "-n", NAMESPACE, "networkpolicy/rte-default-deny-all");
        LAB.kubectl("label", "-n", NAMESPACE, "daemonset/" + DEFAULT_GROUP, "team=ours");
        LAB.kubectl("patch", "-n", NAMESPACE, "daemonset/" + DEFAULT_GROUP, "-p", """
                {"spec": {"template": {"spec": {"nodeSelector": {"matches": "nothing"}}}}}""");

        // Until they have ended, the DaemonSet's status counts its pods as ready.
        LAB.await(
                "the exporters to end",
                () -> Stack.pods(LAB, NAMESPACE, "name=resource-topology").isEmpty());
        await(AVAILABLE, "False", null);
        assertThat(daemonSet(DEFAULT_GROUP)
                        .get()
                        .getSpec()
                        .getTemplate()
                        .getSpec()
                        .getNodeSelector())
                .containsKey("matches");

        LAB.kubectl("annotate", RESOURCE, PAUSE + "-");
        await(AVAILABLE, "True", AVAILABLE);
        assertThat(exportersByNode()).containsOnlyKeys("node-0", "node-1");
        assertThat(LAB.client().rbac().clusterRoles().withName("rte").get().getRules())
                .hasSize(rules);
        assertThat(LAB.kubectl("get", "-n", NAMESPACE, "networkpolicies")).contains("rte-default-deny-all");
        assertThat(daemonSet(DEFAULT_GROUP).get().getMetadata().getLabels()).containsEntry("team", "ours");
    }

    @Test
    void aNewOperatorGetsTheLeaseFreedAndWritesNothing() {
        ApiRequests.awaitNoNamespaceEnding(LAB);
        try (var metrics = new Metrics(LAB)) {
            List<String> before;
            try {
                LAB.kubectl("scale", "-n", NAMESPACE, "deployment/" + Stack.OPERATOR, "--replicas=0");
                LAB.await(
                        "the operator to end",
                        () -> Stack.pods(LAB, NAMESPACE, OPERATOR_PODS).isEmpty());
                assertThat(LAB.kubectl(
                                "get",
                                "-n",
                                NAMESPACE,
                                "lease/" + Stack.OPERATOR_LEASE,
                                "-o",
                                "jsonpath={.spec.holderIdentity}"))
                        .isEmpty();
                before = writesByTheOperator();
            } finally {
                LAB.kubectl("scale", "-n", NAMESPACE, "deployment/" + Stack.OPERATOR, "--replicas=1");
            }

            Pod successor = Stack.awaitOperator(LAB, NAMESPACE);
            for (String controller : List.of("exporters", "scheduler")) {
                String pass = "numa_operator_reconciliations_success_total.*" + controller + ".* [1-9].*";
                LAB.await(
                        "a pass of " + controller,
                        () -> metrics.scrape(successor).body().lines().anyMatch(line -> line.matches(pass)));
            }
            assertThat(writesByTheOperator()).isNotEmpty().containsExactlyInAnyOrderElementsOf(before);
        }
    }

    @Test
    void groupsShareOutTheNodesAndMistakesTakeNoExporterAway() {
        String one = "{\"name\": \"one\", \"nodeSelector\": {\"kubernetes.io/hostname\": \"node-1\"}}";
        String rest = "{\"name\": \"rest\", \"nodeSelector\": {\"kubernetes.io/os\": \"linux\"}%s}";
        var shared =
                Map.of("node-0", List.of("numaresourcesoperator-rest"), "node-1", List.of("numaresourcesoperator-one"));

        setSpec("{\"nodeGroups\": [%s, %s]}".formatted(one, rest.formatted("")));
        assertThat(await(DEGRADED, "True", "OverlappingNodeGroups").getMessage())
                .contains("\"one\" and \"rest\" both choose node-1");
        await(AVAILABLE, "True", AVAILABLE);
        LAB.await("one exporter on each node", () -> exportersByNode().equals(shared));
        assertThat(daemonSet(DEFAULT_GROUP).get()).isNull();

        setSpec("{\"nodeGroups\": [%s, %s]}"
                .formatted(one, rest.formatted(", \"config\": {\"infoRefreshPeriod\": \"soon\"}")));
        assertThat(await(DEGRADED, "True", "ValidationErrorUnderNodeGroups").getMessage())
                .contains("spec.nodeGroups[1]", "\"soon\"");
        assertThat(exportersByNode()).isEqualTo(shared);

        String refusedByServer =
                "{\"name\": \"renamed\", \"nodeSelector\": {\"kubernetes.io/hostname\": \"node-0\"}, \"config\": {\"tolerations\": [{\"operator\": \"Near\"}]}}";
        setSpec("{\"nodeGroups\": [%s, %s]}".formatted(one, refusedByServer));
        assertThat(await(DEGRADED, "True", "ValidationErrorUnderNodeGroups").getMessage())
                .contains("\"renamed\"", "Near");
        assertThat(exportersByNode()).isEqualTo(shared);
        assertThat(LAB.kubectl("events", "--for", RESOURCE)).contains("OverlappingNodeGroups");
    }

    @Test
    void anEarlierOperatorsExportersInAnotherNamespaceHoldOursBack() {
        LAB.kubectl("annotate", RESOURCE, PAUSE + "=enabled");
        await(PROGRESSING, "False", "ReconciliationPaused");
        DaemonSet earlier = daemonSet(DEFAULT_GROUP)
                .get()
                .edit()
                .editMetadata()
                .withNamespace("default")
                .withResourceVersion(null)
                .withUid(null)
                .withManagedFields()
                .endMetadata()
                .editSpec()
                .editTemplate()
                .editSpec()
                .addToNodeSelector("matches", "nothing")
                .endSpec()
                .endTemplate()
                .endSpec()
                .build();
        LAB.client().resource(earlier).create();
        try {
            daemonSet(DEFAULT_GROUP).delete();
            LAB.kubectl("annotate", RESOURCE, PAUSE + "-");

            assertThat(await(DEGRADED, "True", "ExporterInOtherNamespace").getMessage())
                    .contains("kubectl delete daemonset -n default " + DEFAULT_GROUP);
            assertThat(daemonSet(DEFAULT_GROUP).get()).isNull();
        } finally {
            LAB.client().resource(earlier).delete();
        }
        await(AVAILABLE, "True", AVAILABLE);
    }

    @Test
    void aPermissionThatTheOperatorLacksIsNamed() {
        String role = "clusterrole/numaresources-operator";
        int rule = LAB.client().rbac().clusterRoles().withName("numaresources-operator").get().getRules().stream()
                .map(each -> each.getResources().getFirst())
                .toList()
                .indexOf("endpointslices");
        String setVerb = "[{\"op\": \"replace\", \"path\": \"/rules/" + rule + "/verbs/0\", \"value\": \"%s\"}]";
        LAB.kubectl("patch", role, "--type=json", "-p", setVerb.formatted("watch"));
        try {
            LAB.kubectl("annotate", RESOURCE, PAUSE + "=disabled");

            assertThat(await(DEGRADED, "True", "InternalError").getMessage()).contains("endpointslices", "forbidden");
        } finally {
            LAB.kubectl("patch", role, "--type=json", "-p", setVerb.formatted("get"));
        }
        await(DEGRADED, "False", DEGRADED);
    }

    @Test
    void theServerTakesOpenShiftsResourcesAndOurSamples() {
        String everyField = "src/test/resources/install/every-openshift-field.yaml";

        assertThat(LAB.kubectl("replace", "--dry-run=server", "-f", everyField).lines())
                .hasSize(4);
        assertThat(LAB.kubectl("apply", "--dry-run=server", "-f", "manifests/samples", "-f", "manifests/workload.yaml"))
                .contains("numaresourcesoperator configured", "numa-workload created");
    }

    @Test
    void aSecondObjectIsRejectedWithTheNameToUse() {
        Command create = LAB.tryKubectl(
                "{\"apiVersion\": \"nodetopology.openshift.io/v1\", \"kind\": \"NUMAResourcesOperator\", \"metadata\": {\"name\": \"other\"}}",
                "create",
                "-f",
                "-");

        assertThat(create.err()).contains("its name must be numaresourcesoperator");
    }

    private static List<String> writesByTheOperator() {
        String objects =
                "daemonsets|services|serviceaccounts|networkpolicies|clusterrole\\w+|validatingadmission\\w+|configmaps|jobs";
        return Stream.concat(
                        ApiRequests.series(LAB, ApiRequests.WRITES, "numaresources\\w+", "\\w*").stream(),
                        ApiRequests.series(LAB, ApiRequests.WRITES, objects, "").stream())
                .toList();
    }

    private static Map<String, List<String>> exportersByNode() {
        return Stack.pods(LAB, NAMESPACE, "name=resource-topology").stream()
                .filter(pod -> pod.getSpec().getNodeName() != null && !pod.isMarkedForDeletion())
                .collect(Collectors.groupingBy(
                        pod -> pod.getSpec().getNodeName(),
                        Collectors.mapping(
                                pod -> pod.getMetadata()
                                        .getOwnerReferences()
                                        .getFirst()
                                        .getName(),
                                Collectors.toList())));
    }

    private static Resource<DaemonSet> daemonSet(String name) {
        return LAB.client().apps().daemonSets().inNamespace(NAMESPACE).withName(name);
    }

    private static Condition await(String type, String status, String reason) {
        return LAB.awaitCondition(NUMAResourcesOperator.class, type, status, reason);
    }

    private static void setSpec(String json) {
        LAB.kubectl(
                "patch",
                RESOURCE,
                "--type=json",
                "-p",
                "[{\"op\": \"replace\", \"path\": \"/spec\", \"value\": " + json + "}]");
    }
}
