package io.numaresources.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.fabric8.kubernetes.api.model.BindingBuilder;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.TopologySpreadConstraintBuilder;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Gangs. The two default nodes have four zones, each with room for one pod of 10 CPUs. */
class GangIT {
    private static final Lab LAB = Lab.get();
    private static final String POD_GROUPS = """
            apiVersion: apiextensions.k8s.io/v1
            kind: CustomResourceDefinition
            metadata:
              name: podgroups.scheduling.x-k8s.io
            spec:
              group: scheduling.x-k8s.io
              scope: Namespaced
              names: {kind: PodGroup, plural: podgroups}
              versions:
                - {name: v1alpha1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
            """;

    @RegisterExtension
    final Workloads pods = new Workloads();

    @BeforeEach
    void install() {
        Stack.install(LAB);
        Priorities.create(LAB);
    }

    @Test
    void onGpuNodesSmallPodsLeaveAWholeNodeAndTwoTrainingJobsRunOneAfterTheOther() {
        List<String> nodes = List.of("gpu-0", "gpu-1");
        LAB.apply(POD_GROUPS);
        AtOnce.forEach(
                nodes,
                node -> LAB.addNode(
                        node,
                        "--policy=restricted",
                        "--cores=16",
                        "--memory-gib=128",
                        "--devices=nvidia.com/gpu=4,4",
                        "--devices=rdma.io/nic=4,4"));
        try {
            LAB.kubectl("label", "nodes", "gpu-0", "gpu-1", "pool=gpu");
            Stack.awaitHealthy(LAB, _ -> true);
            LAB.kubectl(
                    "apply",
                    "-n",
                    pods.namespace(),
                    "-f",
                    "src/test/resources/workloads/gpu-small-then-whole-node.yaml");
            pods.awaitRunning("gpu", 3);
            pods.clear();

            LAB.kubectl("apply", "-n", pods.namespace(), "-f", "src/test/resources/workloads/gpu-gang.yaml");

            LAB.await("one Job to start", () -> pods.bound("train-a") + pods.bound("train-b") > 0);
            String first = pods.bound("train-a") > 0 ? "train-a" : "train-b";
            String second = first.equals("train-a") ? "train-b" : "train-a";
            pods.awaitRunning(first, 3);
            pods.awaitWaiting(second, "needs 3 pods at once, and room was found for 1");
            assertThat(pods.bound(second)).isZero();
            assertThat(Command.run(
                                    List.of(
                                            "bin/kubectl-numa",
                                            "explain",
                                            "-n",
                                            pods.namespace(),
                                            pods.of(second)
                                                    .getFirst()
                                                    .getMetadata()
                                                    .getName()),
                                    "")
                            .out())
                    .contains("It waits, as its gang", "The scheduler last said");

            LAB.kubectl("delete", "job", first, "-n", pods.namespace());
            pods.awaitRunning(second, 3);
        } finally {
            LAB.kubectl("delete", "jobs", "--all", "-n", pods.namespace());
            nodes.forEach(LAB::removeNode);
        }
    }

    @Test
    void aGangWaitsForItsLastPodAndForEveryBindAndThenAReplacementGoesAlone() {
        String policy = """
                apiVersion: admissionregistration.k8s.io/v1
                kind: ValidatingAdmissionPolicy
                metadata: {name: no-bind}
                spec:
                  matchConstraints: {resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods/binding]}]}
                  validations: [{expression: "request.name != 'g-1'", message: not this one}]
                ---
                apiVersion: admissionregistration.k8s.io/v1
                kind: ValidatingAdmissionPolicyBinding
                metadata: {name: no-bind}
                spec: {policyName: no-bind, validationActions: [Deny]}
                """;
        LAB.apply(policy);
        try {
            pods.createGang("g", 3, 0, 2, "10", _ -> {});
            pods.awaitWaiting("g", "needs 3 pods, and 1 more must be created");
            LAB.await("the policy to take effect", () -> bindIsDenied("g-1"));
            pods.createGang("g", 3, 2, 3, "10", _ -> {});
            pods.awaitWaiting("g", "not this one");
            assertThat(pods.bound("g")).isZero();
        } finally {
            LAB.delete(policy);
        }
        pods.awaitRunning("g", 3);

        pods.forceDelete("g-0");
        pods.createGang("g", 3, 3, 4, "10", _ -> {});
        pods.awaitRunning("g", 3);
    }

    @Test
    void aSpreadHoldsAmongTheMembersAndOpensANodeAsTheyArrive() {
        pods.place("g", "2", Workloads.on("node-0"));
        pods.createGang(
                "g",
                5,
                0,
                5,
                "2",
                spec -> spec.setTopologySpreadConstraints(List.of(new TopologySpreadConstraintBuilder()
                        .withMaxSkew(1)
                        .withTopologyKey(Workloads.HOSTNAME)
                        .withWhenUnsatisfiable("DoNotSchedule")
                        .withLabelSelector(new LabelSelector(List.of(), Map.of("app", "g")))
                        .build())));

        pods.awaitRunning("g", 6);
        assertThat(pods.of("g"))
                .filteredOn(pod -> pod.getSpec().getNodeName().equals("node-0"))
                .hasSize(3);
    }

    @Test
    void aGangOfHigherPriorityPreemptsAllThatItNeedsOrNobody() {
        IntStream.range(0, 3).forEach(i -> pods.place("low-" + i, "13", _ -> {}));
        pods.place("equal", "13", Priorities.priority("high"));

        pods.createGang("too-many", 4, 0, 4, "10", Priorities.priority("high"));
        LAB.await(
                "the gang's reason",
                () -> LAB.kubectl("events", "-n", pods.namespace()).contains("WaitingForGang"));
        assertThat(pods.all()).noneMatch(Pod::isMarkedForDeletion).hasSize(8);

        pods.createGang("g", 2, 0, 2, "10", Priorities.priority("high"));
        pods.awaitRunning("g", 2);
        LAB.await(
                "the two victims to go",
                () -> pods.all().stream()
                                .filter(pod -> pod.getMetadata().getName().startsWith("low"))
                                .count()
                        == 1);
        assertThat(pods.bound("too-many")).isZero();
    }

    private boolean bindIsDenied(String pod) {
        var binding = new BindingBuilder()
                .withNewMetadata()
                .withName(pod)
                .endMetadata()
                .withNewTarget()
                .withName("node-0")
                .endTarget()
                .build();
        Throwable answer = catchThrowable(() -> LAB.client()
                .raw(
                        "/api/v1/namespaces/%s/pods/%s/binding?dryRun=All".formatted(pods.namespace(), pod),
                        "POST",
                        binding));
        return answer != null && answer.getMessage().contains("not this one");
    }
}
