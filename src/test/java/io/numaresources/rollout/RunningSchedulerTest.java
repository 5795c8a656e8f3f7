package io.numaresources.rollout;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.Taint;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import io.numaresources.api.Names;
import io.numaresources.api.ObjectName;
import io.numaresources.compat.SchedulerSpecs;
import io.numaresources.k8s.PodStatuses;
import io.numaresources.render.scheduler.SchedulerNames;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Replicas, availability, holds and taking over. */
class RunningSchedulerTest {
    private final World world = new World();

    @ParameterizedTest
    @CsvSource({"0, 1", "1, 1", "2, 2", "3, 3", "7, 3"})
    void replicasFollowTheNodesUpToThree(int nodes, int replicas) {
        world.nodes.clear();
        IntStream.range(0, nodes).forEach(index -> world.nodes.add(World.node("n" + index)));

        assertThat(world.settle().schedulerPods()).hasSize(replicas);
        assertThat(world.all(PodDisruptionBudget.class)).hasSize(replicas > 1 ? 1 : 0);
    }

    @Test
    void onlyNodesThatItCanRunOnCount() {
        world.nodes.addAll(List.of(World.node("windows"), World.node("cordoned"), World.node("gpu")));
        world.nodes
                .get(1)
                .getSpec()
                .getTaints()
                .add(new Taint("NoSchedule", "node-role.kubernetes.io/control-plane", null, null));
        world.nodes.get(2).getMetadata().getLabels().put("kubernetes.io/os", "windows");
        world.nodes.get(3).getSpec().setUnschedulable(true);
        world.nodes.get(4).getSpec().getTaints().add(new Taint("NoSchedule", "gpu", null, "yes"));
        assertThat(world.settle().schedulerPods()).hasSize(2);

        world.nodes.getFirst().getSpec().setUnschedulable(true);
        assertThat(world.run(3).schedulerPods())
                .as("with a cordon under a running pod")
                .hasSize(2);

        assertThat(world.spec("tolerations: [{key: gpu, value: 'yes'}]").run(30).schedulerPods())
                .hasSize(3);
    }

    @Test
    void zeroReplicasStopsItWithNoFaultAndNoRollout() {
        world.settle().steps.clear();

        world.spec("replicas: 0").run(60);

        assertThat(world.schedulerPods()).isEmpty();
        assertThat(Stream.of("Available", "Progressing", "Degraded").map(world::condition))
                .containsExactly("False/Stopped", "False/Progressing", "False/Degraded");
        assertThat(world.steps).isEmpty();
        assertThat(world.all(PodDisruptionBudget.class)).isEmpty();
    }

    @Test
    void podsThatCannotReturnEndAvailabilityAtOnce() {
        world.settle().kubelet.schedulable = false;
        world.pods.clear();

        assertThat(world.run(1).condition("Available")).isEqualTo("False/NoReadyPod");
        assertThat(world.run(2).message("Degraded")).contains("0/2 nodes are available");
    }

    @Test
    void readyPodsAreNotEnoughOnceTheLeaseRunsOut() {
        world.settle().kubelet.images.get(World.STOCK).stalls = _ -> true;

        assertThat(world.run(20).condition("Available")).isEqualTo("False/NoLeader");
        assertThat(world.run(35).message("Degraded")).contains("did not take its lease");
    }

    @Test
    void aLeaderThatStepsDownForAReadyStandbyIsNoOutage() {
        world.settle().all(Lease.class).getFirst().getSpec().setHolderIdentity("");

        world.pass(0, true);

        assertThat(world.condition("Available")).isEqualTo("True/Available");
    }

    @Test
    void zeroReplicasStopsAnInheritedSchedulerToo() {
        inherit();

        world.spec("replicas: 0, imageSpec: 'absent:1'").run(8);

        assertThat(world.schedulerPods()).isEmpty();
    }

    @Test
    void aPausedResourceTouchesNothingAndItsStatusStaysTrue() {
        world.settle().annotate(Names.PAUSE_ANNOTATION, "enabled").spec("logLevel: Debug");
        world.objects.remove(world.deployment());

        world.settle();

        assertThat(world.plan().objects()).isEmpty();
        assertThat(world.plan().obsolete()).isEmpty();
        assertThat(Stream.of("Available", "Progressing", "Compatible").map(world::condition))
                .containsExactly("False/NoReadyPod", "False/Paused", "Unknown/NotProbed");
    }

    @Test
    void aSchedulerInAnotherNamespaceHoldsEverything() {
        world.rival = new ObjectName("openshift-numaresources", "secondary-scheduler");

        assertThat(world.settle().objects).isEmpty();
        assertThat(world.condition("Degraded")).isEqualTo("True/AnotherSchedulerRuns");
    }

    @Test
    void anInheritedSchedulerRunsUntilOursIsProvenAndNeverBesideIt() {
        inherit();

        for (int second = 0; second < 25; second++) {
            world.run(1);
            assertThat(world.schedulerPods().stream()
                            .map(pod -> pod.getSpec().getContainers().size())
                            .distinct())
                    .hasSizeLessThan(2);
            if (!world.steps.contains("RollingOut")) {
                assertThat(world.podNames()).containsExactly("pod-0");
                assertThat(world.condition("Available")).isEqualTo("True/Available");
            }
        }

        assertThat(world.schedulerPods())
                .hasSize(2)
                .allMatch(pod -> pod.getSpec().getContainers().size() == 2);
        assertThat(world.deployment().getSpec().getStrategy().getType()).isEqualTo("RollingUpdate");
    }

    @Test
    void aFailedTakeOverBringsTheInheritedSchedulerBackAsItWas() {
        PodTemplateSpec template = inherit();
        world.image(World.STOCK, "1.34.3").crashingOn(SchedulerNames.LEASE);

        world.spec("imageSpec: '%s'".formatted(World.STOCK)).settle();

        assertThat(world.condition("Degraded")).isEqualTo("True/RolledBack");
        assertThat(world.deployment().getSpec().getTemplate()).isEqualTo(template);
        assertThat(world.schedulerPods()).singleElement().matches(PodStatuses::isReady);
        assertThat(world.all(ConfigMap.class))
                .anyMatch(map -> "theirs".equals(map.getData().get("config.yaml")));
    }

    private PodTemplateSpec inherit() {
        world.image("theirs:1", "4.16");
        Deployment deployment = SchedulerSpecs.YAML.unmarshal("""
                apiVersion: apps/v1
                kind: Deployment
                metadata: {name: secondary-scheduler}
                spec:
                  replicas: 1
                  strategy: {type: RollingUpdate}
                  template:
                    metadata: {labels: {app: secondary-scheduler}}
                    spec:
                      volumes: [{name: etckubernetes, configMap: {name: topo-aware-scheduler-config}}]
                      containers: [{name: secondary-scheduler, image: 'theirs:1', command: [/bin/kube-scheduler]}]
                """, Deployment.class);
        world.objects.add(deployment);
        world.objects.add(new ConfigMapBuilder()
                .withNewMetadata()
                .withName(SchedulerNames.CONFIG)
                .endMetadata()
                .addToData("config.yaml", "theirs")
                .build());
        world.tick();
        return deployment.getSpec().getTemplate();
    }
}
