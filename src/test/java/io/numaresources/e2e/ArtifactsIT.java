package io.numaresources.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/**
 * The files of target/dist/, used from outside the clone. Each way to install starts on a cluster with nothing of ours, places
 * a pod with no Warning, and leaves nothing behind. The class sorts first, so that no other has installed the stack yet.
 */
class ArtifactsIT {
    private static final Lab LAB = Lab.get();

    private static final String OPERATOR_CRD = "crd/numaresourcesoperators.nodetopology.openshift.io";

    /** The lab has no DNS, its nodes' cgroups are not a server's, and the API server's check of a new Service can be early. */
    private static final Set<String> OF_THE_LAB = Set.of(
            "MissingClusterDNS",
            "CgroupV1",
            "FailedNodeAllocatableEnforcement",
            "InvalidDiskCapacity",
            "ClusterIPNotAllocated");

    @TempDir
    static Path outside;

    @RegisterExtension
    final Workloads pods = new Workloads();

    @BeforeAll
    static void download() {
        shell("cp \"$CLONE\"/target/dist/* . && sha256sum --check SHA256SUMS");
    }

    @BeforeEach
    void startWithNothing() {
        shell("kubectl delete -f install.yaml --ignore-not-found && kubectl delete events --all -A");
    }

    @Test
    void installYamlAndThePlugin() {
        shell(
                "kubectl apply -f install.yaml && kubectl wait --for=condition=Established crd --all && kubectl apply -f quickstart.yaml");
        placesAPodQuietly();

        String unpacked = shell("""
                mkdir plugin bin && tar -xzf kubectl-numa-$VERSION.tar.gz -C plugin && ln -s ../plugin/kubectl-numa bin/
                PATH=$PWD/bin:$PATH kubectl numa nodes""");
        assertThat(unpacked).contains("node-0", "node-1", "Nodes: 2 ready");
        assertThat(shell("kubectl exec -n numaresources deploy/" + Stack.OPERATOR
                        + " -- java @/app/launcher/kubectl-numa nodes"))
                .contains("node-0", "█", "Nodes: 2 ready");

        shell("kubectl delete -f quickstart.yaml");
        LAB.await(
                "the reports to be cleaned up",
                () -> LAB.kubectl("get", "noderesourcetopologies", "-o", "name").isEmpty());
        shell("kubectl delete -f install.yaml");
        leavesNothing(Stack.NAMESPACE);
    }

    @Test
    void theChartAndItsCrdsUpgrade() {
        shell("""
                helm install numa numaresources-operator-$VERSION.tgz -n by-helm --create-namespace \\
                  --set numaResourcesOperator.create=true,numaResourcesScheduler.create=true,numaResourcesScheduler.spec.replicas=1""");

        placesAPodQuietly();

        String field = "/spec/versions/0/schema/openAPIV3Schema/properties/spec/properties/seLinuxOptions";
        LAB.kubectl("patch", OPERATOR_CRD, "--type=json", "-p", "[{op: remove, path: %s}]".formatted(field));
        shell("helm upgrade numa numaresources-operator-$VERSION.tgz -n by-helm --reuse-values");
        assertThat(LAB.client()
                        .getKubernetesSerialization()
                        .unmarshal(LAB.kubectl("get", OPERATOR_CRD, "-o", "json"), JsonNode.class)
                        .at(field))
                .isNotEmpty();
        assertThat(shell("! helm template numaresources-operator-$VERSION.tgz --set nodeSelectors.a=b 2>&1"))
                .contains("nodeSelectors");

        shell("helm uninstall numa -n by-helm --wait");
        leavesNothing("by-helm");
        shell("kubectl delete namespace by-helm --wait=false && kubectl delete noderesourcetopologies --all");
    }

    @Test
    void anOverlayInAnotherNamespaceBehindAProxy() throws IOException {
        LAB.apply("""
                apiVersion: apiextensions.k8s.io/v1
                kind: CustomResourceDefinition
                metadata: {name: prometheusrules.monitoring.coreos.com}
                spec:
                  group: monitoring.coreos.com
                  scope: Namespaced
                  names: {kind: PrometheusRule, plural: prometheusrules}
                  versions:
                    - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
                """);
        // Nothing listens on the proxy's port.
        Files.writeString(Files.createDirectories(outside.resolve("overlay")).resolve("kustomization.yaml"), """
                namespace: by-overlay
                resources: [../base/operator, ../base/manifests, ../base/manifests/monitoring]
                patches:
                  - target: {kind: Deployment}
                    patch: |
                      - {op: add, path: /spec/template/spec/containers/0/env/-, value: {name: HTTPS_PROXY, value: "http://127.0.0.1:1"}}
                """);

        shell("""
                mkdir base && cp -r "$CLONE"/{crds,operator,manifests} base
                kubectl apply --server-side -k base/crds && kubectl wait --for=condition=Established crd --all
                kubectl apply --server-side -k overlay""");

        placesAPodQuietly();
        assertThat(LAB.kubectl("get", "prometheusrules,configmaps", "-n", "by-overlay", "-o", "name"))
                .contains("prometheusrule", "numaresources-dashboard");

        shell("kubectl delete -k overlay --ignore-not-found && kubectl delete noderesourcetopologies --all");
        LAB.kubectl("delete", "crd/prometheusrules.monitoring.coreos.com");
        leavesNothing("by-overlay");
    }

    private void placesAPodQuietly() {
        Stack.awaitExporters(LAB);
        Stack.awaitScheduler(LAB);
        assertThat(LAB.client()
                        .v1()
                        .events()
                        .inAnyNamespace()
                        .withField("type", "Warning")
                        .list()
                        .getItems())
                .filteredOn(event -> !OF_THE_LAB.contains(event.getReason()))
                // A kubelet may ask for a new pod's volumes before the server's authorizer knows of the pod.
                .filteredOn(event -> !event.getMessage().matches(".*failed to sync (configmap|secret) cache.*"))
                .extracting(event -> event.getInvolvedObject().getName() + ": " + event.getMessage())
                .isEmpty();
        pods.place("aligned", "4", _ -> {});
    }

    private static void leavesNothing(String namespace) {
        Stack.awaitNothingOfOurs(LAB, namespace);
        LAB.await(
                "every pod to end",
                () -> LAB.client()
                        .pods()
                        .inNamespace(namespace)
                        .list()
                        .getItems()
                        .isEmpty());
        assertThat(LAB.kubectl("get", "clusterroles,clusterrolebindings", "-o", "name"))
                .doesNotContain("numaresources");
    }

    private static String shell(String script) {
        return Command.run(List.of("bash", "-ec", "CLONE=$PWD; cd \"$0\"\n" + script, outside.toString()), "")
                .orFail();
    }
}
