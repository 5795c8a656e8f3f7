package io.numaresources.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSchedulingGate;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Taint;
import io.fabric8.kubernetes.api.model.TopologySpreadConstraintBuilder;
import io.fabric8.kubernetes.api.model.VolumeBuilder;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.numaresources.health.nodes.ModelNode;
import io.numaresources.model.machine.KubeletPolicy.Alignment;
import io.numaresources.scheduling.planning.GangLabel;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Nodes with zones of 14 and 16 CPUs. */
class PlanningCommandsTest extends CommandLineTest {
    private static final String APART =
            "affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: host, labelSelector: {matchLabels: {app: web}}}]}}, ";

    private final ModelNode a = labelled("a");
    private final ModelNode b = labelled("b");

    private static ModelNode labelled(String name) {
        var node = new ModelNode(name);
        node.node.getMetadata().setLabels(Map.of("host", name));
        return node;
    }

    private static String spec(String more, int cpus) {
        return "{schedulerName: topo-aware-scheduler, %scontainers: [{name: main, resources: {limits: {cpu: %d, memory: 1Gi}}}]}"
                .formatted(more, cpus);
    }

    private static String workload(String kind, String name, int replicas, String spec) {
        return "---\n{kind: %s, metadata: {name: %s}, spec: {replicas: %d, template: {metadata: {labels: {app: %2$s}}, spec: %s}}}\n"
                .formatted(kind, name, replicas, spec);
    }

    private Run with(String command, String manifest) throws IOException {
        return run(command, "-f", file(manifest), "--from", dump(a, b));
    }

    @Test
    void capacityCountsByZoneAndSaysWhatRunsOut() throws IOException {
        Run three = with("capacity", workload("Deployment", "web", 3, spec("", 10)));
        Run forty = with("capacity", workload("Deployment", "web", 40, spec("", 10)));

        assertThat(three.exitCode()).isZero();
        assertThat(three.words())
                .contains("3 of 3 fit, with room for 1 more", "2 on a, 1 on b", "needs 10 CPUs in one zone");
        assertThat(forty.exitCode()).isOne();
        assertThat(forty.words()).contains("4 of 40 fit");
        assertThat(with("explain", workload("Deployment", "web", 40, spec("", 10))))
                .returns(1, Run::exitCode)
                .extracting(Run::words)
                .asString()
                .contains("4 of its 40 pods fit at once")
                .doesNotContain("on CPUs");
    }

    @Test
    void capacityKeepsToRulesBetweenPodsAndToEveryNodeOfADaemonSet() throws IOException {
        assertThat(with("capacity", workload("Deployment", "web", 3, spec(APART, 1)))
                        .words())
                .contains("2 of 3 fit", "pod anti-affinity keeps it off");

        b.run("one", "10").run("two", "10");
        assertThat(with("capacity", workload("DaemonSet", "agent", 1, spec("", 8))))
                .returns(1, Run::exitCode)
                .extracting(Run::words)
                .asString()
                .contains("1 of 2 fit", "it does not fit b");
    }

    @Test
    void capacityNamesANewPodAfterItsWorkload() throws IOException {
        String apart = "annotations: {numaresources.io/zone-anti-affinity: app=du}, labels: {";

        assertThat(with(
                                "capacity",
                                workload("StatefulSet", "du", 3, spec("", 2)).replace("labels: {", apart))
                        .words())
                .containsPattern("with default/du \\(new pod \\d\\), which");
    }

    @Test
    void aFitThatDependsOnTheOrderIsNoYes() throws IOException {
        Run run = run(
                "capacity",
                "--from",
                dump(a),
                "-f",
                file(workload("Job", "large", 2, spec("", 12)) + workload("Job", "small", 1, spec("", 4))));

        assertThat(run.exitCode()).isOne();
        assertThat(run.words()).contains("all fit if the largest start first");
    }

    @Test
    void templatesAreFoundAtAnyDepthAndCounted() throws IOException {
        Run run = run("capacity", "-o", "json", "--from", dump(a, b), "-f", file("""
                kind: Service
                metadata: {name: front}
                ---
                kind: JobSet
                metadata: {name: set}
                spec: {replicatedJobs: [{name: work, replicas: 2, template: {spec: {parallelism: 3, template: {spec: SPEC}}}}]}
                ---
                kind: MPIJob
                metadata: {name: mpi}
                spec: {mpiReplicaSpecs: {Launcher: {template: {spec: SPEC}}, Worker: {replicas: 4, template: {spec: SPEC}}}}
                ---
                kind: RayCluster
                metadata: {name: ray}
                spec: {workerGroupSpecs: [{groupName: gpu, replicas: 1, numOfHosts: 2, template: {spec: SPEC}}]}
                ---
                kind: LeaderWorkerSet
                metadata: {name: lws}
                spec: {replicas: 2, leaderWorkerTemplate: {size: 3, leaderTemplate: {spec: SPEC}, workerTemplate: {spec: SPEC}}}
                """.replace("SPEC", spec("", 1))));

        assertThat(run.json()
                        .get("workloads")
                        .valueStream()
                        .map(each -> each.get("subject").asText() + " " + each.get("replicas")))
                .containsExactly(
                        "JobSet set (work) 6",
                        "MPIJob mpi (Launcher) 1",
                        "MPIJob mpi (Worker) 4",
                        "RayCluster ray (gpu) 2",
                        "LeaderWorkerSet lws (leaderTemplate) 2",
                        "LeaderWorkerSet lws (workerTemplate) 4");
        assertThat(run.err()).contains("Passed over", "Service front");
        String folder = "src/test/resources/cases/nested-pod-templates/";
        assertThat(run("explain", "-f", folder + "release.yaml", "--from", folder + "dump.yaml")
                        .exitCode())
                .isOne();
    }

    @Test
    void aDrainNeedsAZoneForEachPodAndTheirBudgetsConsent() throws IOException {
        a.run("db", "8");
        b.run("one", "10");
        assertThat(run("can-drain", "a", "--from", dump(a, b)))
                .returns(0, Run::exitCode)
                .extracting(Run::words)
                .asString()
                .contains("default/db a b, zone 1");

        String budget = file(
                "{kind: PodDisruptionBudget, metadata: {name: all, namespace: default}, spec: {selector: {}}, status: {disruptionsAllowed: 0}}");
        assertThat(run("can-drain", "a", "--from", dump(a, b), "--from", budget))
                .returns(1, Run::exitCode)
                .extracting(Run::words)
                .asString()
                .contains("default/all allows no disruption");

        b.run("two", "10");
        assertThat(run("can-drain", "a", "--from", dump(a, b)))
                .returns(1, Run::exitCode)
                .extracting(Run::words)
                .asString()
                .contains("default/db a stays Pending", "zones have 4 and 6 free");
    }

    @Test
    void theLastLineOfCanDrainNamesTheFlagsThatTheDrainNeeds() throws IOException {
        Pod pod = a.run("db", "8").pods.getFirst();
        pod.getSpec()
                .setVolumes(List.of(
                        new VolumeBuilder().withNewEmptyDir().endEmptyDir().build()));
        assertThat(run("can-drain", "a", "--from", dump(a, b)).words())
                .endsWith("Yes: every pod fits elsewhere, but the drain needs --force and --delete-emptydir-data. ");
        assertThat(run("can-drain", "a", "-o", "json", "--from", dump(a, b))
                        .json()
                        .at("/pods/0")
                        .fieldNames())
                .toIterable()
                .containsExactly("pod", "from", "to", "zones", "warnings");

        pod.getSpec().setVolumes(List.of());
        pod.getMetadata().setOwnerReferences(List.of(ModelNode.REPLICA_SET));
        assertThat(run("can-drain", "a", "--from", dump(a, b)).words()).endsWith("Yes: every pod fits elsewhere. ");
    }

    @Test
    void explainNamesTheFewestMoves() throws IOException {
        a.run("small", "4").run("tiny", "2").run("big", "12");
        b.run("left", "10").run("right", "12");

        JsonNode advice = run(
                        "explain",
                        "-o",
                        "json",
                        "--from",
                        dump(a, b),
                        "-f",
                        file(workload("Job", "wide", 1, spec("", 12))))
                .json()
                .at("/pods/0/makeRoom");

        assertThat(advice.get("node").asText()).isEqualTo("a");
        assertThat(advice.get("moves")
                        .valueStream()
                        .map(move ->
                                move.get("pod").asText() + " " + move.get("to").asText()))
                .containsExactly("default/small b");
    }

    @Test
    void explainLeadsWithWhatHoldsAPodThatHasRoom() throws IOException {
        a.run("web", "2").pods.getFirst().getMetadata().setLabels(Map.of("app", "web"));
        b.node.getSpec().setTaints(List.of(new Taint("NoSchedule", "repair", null, null)));
        Map<String, Consumer<PodSpec>> causes = Map.of(
                "held by the scheduling gate quota",
                        spec -> spec.setSchedulingGates(List.of(new PodSchedulingGate("quota"))),
                "No scheduler has answered to its schedulerName \"topo-aware\"",
                        spec -> spec.setSchedulerName("topo-aware"),
                "its topology spread would be too uneven",
                        spec -> spec.setTopologySpreadConstraints(List.of(new TopologySpreadConstraintBuilder()
                                .withMaxSkew(1)
                                .withTopologyKey("host")
                                .withWhenUnsatisfiable("DoNotSchedule")
                                .withLabelSelector(new LabelSelector(List.of(), Map.of("app", "web")))
                                .build())));

        for (var cause : causes.entrySet()) {
            Pod pod = ModelNode.pod("stuck", "2", null, "Pending");
            pod.getMetadata().setLabels(Map.of("app", "web"));
            cause.getValue().accept(pod.getSpec());
            Run run = run(
                    "explain",
                    "stuck",
                    "--from",
                    dump(a, b),
                    "--from",
                    file(new KubernetesSerialization().asJson(pod)));

            assertThat(run.exitCode()).as(run.out()).isOne();
            assertThat(run.words()).contains(cause.getKey());
        }
    }

    @Test
    void adviceRaisesARequestRatherThanGiveUpDevices() throws IOException {
        String dump = dump(new ModelNode("gpu", ModelNode.policy(Alignment.RESTRICTED)));
        String pod =
                "{kind: Pod, spec: {containers: [{name: main, resources: {limits: {cpu: %d, memory: %dGi, example.com/gpu: 4}}}]}}";

        assertThat(run("explain", "--from", dump, "-f", file(pod.formatted(24, 16)))
                        .words())
                .contains("Fits with: memory 33Gi instead of 16Gi in container main ");
        assertThat(run("explain", "--from", dump, "-f", file(pod.formatted(8, 48)))
                        .words())
                .contains("Fits with: cpu 17 instead of 8 in container main ");
    }

    @Test
    void aDumpHoldsNoSecretAndTellsTheSame() throws IOException {
        Pod pod = a.run("db", "8 memory=1420194305").pods.getFirst();
        pod.getMetadata().setAnnotations(Map.of("kubectl.kubernetes.io/last-applied-configuration", "hunter2"));
        pod.setSpec(pod.getSpec()
                .edit()
                .editFirstContainer()
                .withImage("hunter2")
                .withArgs("hunter2")
                .withEnv(new EnvVar("PASSWORD", "hunter2", null))
                .endContainer()
                .build());
        b.node.getSpec().setUnschedulable(true);
        b.node.getSpec().setTaints(List.of(new Taint("NoSchedule", "pool", null, "ran")));

        String dump = run("dump", "--from", dump(a, b)).out();

        assertThat(dump).doesNotContain("hunter2", "PASSWORD");
        assertThat(run("nodes", "a", "b", "--from", file(dump)))
                .isEqualTo(run("nodes", "a", "b", "--from", dump(a, b)))
                .extracting(Run::words)
                .asString()
                .contains("cordoned", "Taints: pool=ran:NoSchedule", "1.3Gi of memory");
    }

    @Test
    void aYamlStreamOfJsonDocumentsIsRead() throws IOException {
        String stream =
                a.objects().stream().map(new KubernetesSerialization()::asJson).collect(Collectors.joining("\n---\n"));

        assertThat(run("nodes", "--from", file(stream))).isEqualTo(run("nodes", "--from", dump(a)));
    }

    @Test
    void checkTakesAnOperatorsResourceToo() throws IOException {
        String resource =
                "{apiVersion: nodetopology.openshift.io/v1, kind: NUMAResourcesOperator, metadata: {name: numaresourcesoperator}, spec: {nodeGroups: [%s]}}";

        assertThat(run("check", "-f", "manifests/quickstart.yaml"))
                .returns(0, Run::exitCode)
                .extracting(Run::out)
                .asString()
                .contains("Compatible", "Valid");
        assertThat(run("check", "-f", file(resource.formatted("{poolName: a}, {poolName: a}"))))
                .returns(1, Run::exitCode)
                .extracting(Run::out)
                .asString()
                .contains("as an earlier group does");
        assertThat(run("check", "-f", file(resource.formatted("{pool: a}"))).err())
                .contains("unknown field spec.nodeGroups[0].pool");
    }

    @Test
    void capacityCountsNoPodOfAGangThatIsShortNorOfAnUnknownScheduler() throws IOException {
        String gang = "labels: {%s: g, %s: '5', ".formatted(GangLabel.NAME, GangLabel.SIZE);

        assertThat(with("capacity", workload("Job", "train", 5, spec("", 9)).replace("labels: {", gang))
                        .words())
                .contains("0 of 5 fit", "needs 5 pods at once; 4 fit");
        assertThat(with("capacity", workload("Job", "train", 4, spec("", 1)).replace("labels: {", gang))
                        .words())
                .contains("0 of 4 fit", "the file has 4");
        assertThat(with("capacity", workload("Job", "train", 1, spec("", 1)).replace("topo-aware-scheduler", "topo"))
                        .words())
                .contains("0 of 1 fit", "No scheduler has answered");
    }
}
