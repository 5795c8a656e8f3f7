package io.numaresources.e2e;

import static io.numaresources.e2e.Workloads.on;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.TolerationBuilder;
import io.numaresources.api.NUMAResourcesOperator;
import io.numaresources.health.nodes.NodeFault;
import io.numaresources.health.nodes.TopologyConditions;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A node that is tainted for the pods that tolerate it. */
class TaintedNodeIT {
    private static final Lab LAB = Lab.get();
    private static final String NODE = "node-1";
    private static final String TAINT = "dedicated=ran:NoSchedule";
    private static final Consumer<PodSpec> THERE = on(NODE).andThen(spec -> spec.setTolerations(List.of(
            new TolerationBuilder().withKey("dedicated").withValue("ran").build())));

    @RegisterExtension
    final Workloads pods = new Workloads();

    @AutoClose
    final StatusWatch status = new StatusWatch(LAB);

    @BeforeAll
    static void taint() {
        Stack.install(LAB);
        LAB.kubectl("taint", "node", NODE, TAINT);
    }

    @AfterAll
    static void restore() {
        LAB.kubectl("taint", "node", NODE, TAINT + "-");
        Stack.configureExporters(LAB, "");
    }

    @Test
    void itKeepsItsExporterUnlessTheSpecSaysOtherwiseAndThenTheTaintIsNamed() {
        deleteExporter();
        assertThat(pods.place("first", "2", THERE)).isEqualTo(NODE);

        Stack.configureExporters(LAB, "nodeSelector: {kubernetes.io/os: linux}, config: {tolerations: []}");
        deleteExporter();
        status.awaitFault(NODE, "Pending", NodeFault.ExporterKeptOff, TAINT);
        LAB.awaitCondition(NUMAResourcesOperator.class, TopologyConditions.TOPOLOGY_READY, "False");
        pods.create("second", "2", THERE);
        pods.awaitWaiting("second", TAINT + " keeps its exporter off; add it to config.tolerations");

        Stack.configureExporters(LAB, "");
        assertThat(pods.awaitAdmitted("second")).isEqualTo(NODE);
    }

    private static void deleteExporter() {
        LAB.kubectl(
                "delete",
                "pods",
                "-n",
                Stack.NAMESPACE,
                "-l",
                "name=resource-topology",
                "--field-selector=spec.nodeName=" + NODE);
    }
}
