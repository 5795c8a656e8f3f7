package io.numaresources.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.numaresources.api.NUMAResourcesOperator;
import io.numaresources.health.Conditions;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Nodes outside the node groups, as a cluster's infra nodes are. */
class InfraNodeIT {
    private static final Lab LAB = Lab.get();
    private static final String NODE = "node-1";

    @RegisterExtension
    final Workloads pods = new Workloads();

    @AfterEach
    void restore() {
        Stack.configureExporters(LAB, "");
    }

    @Test
    void aNodeThatLeavesItsGroupLosesItsReportAndStillTakesPodsWithNoWholeCpus() {
        Stack.install(LAB);
        pods.place("resident", "2", Workloads.on("node-0"));
        LAB.await(
                "the container's zone to be published",
                () -> attributes("node-0").contains("npv0v001::ve=leb89::cc=1::nn=2::bn=0"));

        LAB.kubectl("patch", "numaresop", NUMAResourcesOperator.NAME, "--type=merge", "-p", """
                spec:
                  nodeGroups:
                    - {name: all, nodeSelector: {kubernetes.io/hostname: node-0}, config: {numaPlacement: none}, seLinuxOptions: {type: spc_t}}
                    - {name: scaled-to-zero, nodeSelector: {pool: gpu}}
                """);

        LAB.await(
                "the report to go",
                () -> LAB.tryKubectl("", "get", "noderesourcetopology", NODE)
                        .err()
                        .contains("NotFound"));
        assertThat(LAB.awaitCondition(NUMAResourcesOperator.class, Conditions.AVAILABLE, "True")
                        .getMessage())
                .contains("\"scaled-to-zero\" has no nodes yet");
        LAB.awaitCondition(NUMAResourcesOperator.class, Conditions.DEGRADED, "False");
        LAB.await("numaPlacement: none to apply", () -> !attributes("node-0").contains("npv0"));
        assertThat(Schedulers.exporterOn(LAB, "node-0")
                        .getSpec()
                        .getContainers()
                        .getFirst()
                        .getSecurityContext()
                        .getSeLinuxOptions()
                        .getType())
                .isEqualTo("spc_t");

        assertThat(pods.place("small", "100m", Workloads.on(NODE))).isEqualTo(NODE);
        pods.create("whole", "2", Workloads.on(NODE));
        pods.awaitWaiting("whole", "no node group");
    }

    @Test
    void aNodeThatHasJustJoinedGetsNoPodThatItsKubeletWouldReject() {
        Stack.install(LAB);
        Stack.confineExporters(LAB);
        try {
            pods.create("small", "100m", Workloads.on("joining"));
            pods.create("wide", "100m memory=40Gi", Workloads.on("joining"));
            LAB.numaCluster("add-node", "joining");

            pods.awaitAdmitted("small");
            pods.awaitWaiting("wide", "no node group");
            assertThat(pods.kubeletAdmits(pods.of("wide").getFirst().getSpec(), "joining"))
                    .isFalse();
        } finally {
            LAB.removeNode("joining");
            Stack.releaseExporters(LAB);
        }
    }

    private static String attributes(String node) {
        return LAB.kubectl("get", "noderesourcetopology", node, "-o", "jsonpath={.attributes[*].value}");
    }
}
