package io.numaresources.e2e;

import static io.numaresources.e2e.Workloads.boundTo;
import static io.numaresources.e2e.Workloads.on;

import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.TolerationBuilder;
import io.numaresources.k8s.PodName;
import io.numaresources.model.report.PodFingerprint;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A real kubelet outside every node group, with no report or with one in the form that RTE writes. */
class ForeignReportIT {
    private static final Lab LAB = Lab.get();
    private static final String NODE = "outside";
    private static final Consumer<PodSpec> THERE = on(NODE).andThen(ForeignReportIT::tolerate);

    @RegisterExtension
    final Workloads pods = new Workloads();

    @BeforeAll
    static void addNode() {
        Stack.install(LAB);
        Stack.confineExporters(LAB);
        LAB.numaCluster("add-node", NODE, "--memory-policy", "None");
        LAB.kubectl("taint", "node", NODE, NODE + ":NoExecute");
    }

    @AfterAll
    static void removeNode() {
        LAB.removeNode(NODE);
        Stack.releaseExporters(LAB);
    }

    @AfterEach
    void removeReport() {
        LAB.kubectl("delete", "noderesourcetopology", NODE, "--ignore-not-found");
    }

    @Test
    void withoutAReportItTakesOnlyPodsThatNeedNoAlignmentAndALateReportCounts() {
        pods.place("eight", "8", boundTo(NODE).andThen(ForeignReportIT::tolerate));
        pods.place("ten", "10", boundTo(NODE).andThen(ForeignReportIT::tolerate));
        pods.create("big", "8", THERE);
        pods.create("six", "6", THERE);
        pods.awaitWaiting("six", "it reports no NUMA topology");
        pods.place("plain", "500m burstable", THERE);

        report(6, 6, "eight", "stranger");
        pods.awaitWaiting("six", "matches no set of its pods");

        report(6, 6, "eight", "ten");
        pods.awaitAdmitted("six");
        pods.forceDelete("big");
        // The report has not caught up, and the cache makes up the difference.
        pods.place("four", "4", THERE);
    }

    @Test
    void aRejectionBacksTheNodeOffSoThatADeploymentDoesNotSpin() {
        pods.place("eight", "8", boundTo(NODE).andThen(ForeignReportIT::tolerate));
        pods.place("ten", "10", boundTo(NODE).andThen(ForeignReportIT::tolerate));
        report(0, 12, "eight", "ten");

        pods.deploy("big", "8", THERE);

        pods.awaitWaiting("big", "with TopologyAffinityError, so it gets no such pod for 30 s");
        pods.place("unlike", "4", THERE);
        pods.expectRejections(1);
    }

    private static void tolerate(PodSpec spec) {
        spec.setTolerations(List.of(
                new TolerationBuilder().withKey(NODE).withOperator("Exists").build()));
    }

    private void report(int first, int second, String... covered) {
        LAB.apply("""
                apiVersion: topology.node.k8s.io/v1alpha2
                kind: NodeResourceTopology
                metadata: {name: %s}
                attributes:
                  - {name: topologyManagerPolicy, value: single-numa-node}
                  - {name: topologyManagerScope, value: pod}
                  - {name: nodeTopologyPodsFingerprintMethod, value: with-exclusive-resources}
                  - {name: nodeTopologyPodsFingerprint, value: %s}
                zones:
                  - {name: node-0, type: Node, resources: [{name: cpu, capacity: 16, allocatable: 14, available: %d}]}
                  - {name: node-1, type: Node, resources: [{name: cpu, capacity: 16, allocatable: 16, available: %d}]}
                """.formatted(
                        NODE,
                        PodFingerprint.of(Stream.of(covered)
                                .map(name -> new PodName(pods.namespace(), name))
                                .toList()),
                        first,
                        second));
    }
}
