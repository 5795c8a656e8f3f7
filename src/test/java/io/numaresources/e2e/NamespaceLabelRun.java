package io.numaresources.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.numaresources.api.NUMAResourcesScheduler;
import io.numaresources.api.Names;
import io.numaresources.rollout.status.NamespaceLabelCondition;
import io.numaresources.scheduling.PodShapes;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The namespace label at work. It needs a server of 1.36 or later: {@code K8S_BIN=DIRECTORY make e2e TESTS=NamespaceLabelRun}. */
class NamespaceLabelRun {
    private static final Lab LAB = Lab.get();
    private static final String OURS = PodShapes.SCHEDULER;
    private static final String DEFAULT = "default-scheduler";
    private static final String LABEL = Names.SCHEDULER_LABEL + "=enabled";

    @RegisterExtension
    final Workloads pods = new Workloads();

    @Test
    void aLabelledNamespacesPodsComeToUsForAsLongAsTheSchedulerExists() {
        assertThat(LAB.kubectl("api-resources"))
                .as("the APIs of the server in K8S_BIN")
                .contains("MutatingAdmissionPolicy");
        Stack.install(LAB);
        LAB.awaitCondition(
                NUMAResourcesScheduler.class, NamespaceLabelCondition.TYPE, "True", "MutatingAdmissionPolicy");
        String namespace = pods.namespace();

        // Either node has 20 CPUs, but no zone does.
        pods.deploy("unchanged", "20", spec -> spec.setSchedulerName(null));
        LAB.await("a stream of failed pods", () -> pods.of("unchanged").size() > 3);
        assertThat(schedulerOf(namespace, "", "")).isEqualTo(DEFAULT);

        LAB.kubectl("label", "namespace", namespace, "kube-system", Stack.NAMESPACE, LABEL);
        pods.awaitWaiting("unchanged", "needs 20 CPUs in one zone");
        LAB.kubectl("delete", "pods", "-n", namespace, "--field-selector=status.phase=Failed");
        pods.place("witness", "2", spec -> spec.setSchedulerName(null));
        assertThat(pods.of("witness").getFirst().getSpec().getSchedulerName()).isEqualTo(OURS);
        assertThat(pods.of("unchanged"))
                .extracting(pod -> pod.getStatus().getPhase())
                .containsExactly("Pending");

        String ofDaemonSet = "ownerReferences: [{apiVersion: apps/v1, kind: DaemonSet, name: agent, uid: x}],";
        assertThat(schedulerOf(namespace, ofDaemonSet, "")).isEqualTo(OURS);
        assertThat(schedulerOf(namespace, ofDaemonSet, "hostNetwork: true,")).isEqualTo(DEFAULT);
        assertThat(schedulerOf(namespace, "labels: {%s: disabled},".formatted(Names.SCHEDULER_LABEL), ""))
                .isEqualTo(DEFAULT);
        assertThat(schedulerOf(namespace, "", "schedulerName: another,")).isEqualTo("another");
        assertThat(schedulerOf(namespace, "", "nodeName: node-0,")).isEqualTo(DEFAULT);
        assertThat(schedulerOf("kube-system", "", "")).isEqualTo(DEFAULT);
        assertThat(schedulerOf(Stack.NAMESPACE, "", "")).isEqualTo(DEFAULT);

        Schedulers.configure(LAB, "{\"schedulerName\": \"renamed\"}");
        LAB.await("the new name", () -> schedulerOf(namespace, "", "").equals("renamed"));

        // No operator is left to delete the policy.
        LAB.kubectl("delete", "namespace", Stack.NAMESPACE);
        LAB.await(
                "the policy to be skipped", () -> schedulerOf(namespace, "", "").equals(DEFAULT));
        assertThat(policies()).hasSize(2);
        LAB.kubectl("delete", "numaressched", "--all");
        LAB.await("the policy to go", () -> policies().isEmpty());
        // No exporter is left to empty them.
        LAB.kubectl("delete", "noderesourcetopologies", "--all");
    }

    private static List<String> policies() {
        return LAB.kubectl("get", "mutatingadmissionpolicies,mutatingadmissionpolicybindings", "-o", "name")
                .lines()
                .toList();
    }

    private static String schedulerOf(String namespace, String metadata, String spec) {
        String pod =
                "---\n{apiVersion: v1, kind: Pod, metadata: {%s name: tried}, spec: {%s containers: [{name: c, image: i}]}}"
                        .formatted(metadata, spec);
        return LAB.tryKubectl(
                        pod,
                        "create",
                        "-n",
                        namespace,
                        "--dry-run=server",
                        "-f",
                        "-",
                        "-o",
                        "jsonpath={.spec.schedulerName}")
                .orFail();
    }
}
