package io.numaresources.rollout;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.api.model.rbac.ClusterRole;
import io.numaresources.api.NUMAResourcesScheduler;
import io.numaresources.api.SchedulerRevision;
import io.numaresources.compat.OfflinePlatform;
import io.numaresources.render.scheduler.Revision;
import io.numaresources.render.scheduler.SchedulerNames;
import io.numaresources.rollout.state.RolloutStateMachine;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RollbackTest {
    private final World world = new World().settle();
    private final SchedulerRevision good = world.status().lastGoodRevision();

    @Test
    void aCrashInTheDeploymentIsRolledBackAndNotTriedAgainUntilSomethingChanges() {
        FakeImage image = world.image("bad:1", "4.21").crashingOn(SchedulerNames.LEASE);
        List<String> pods = world.podNames();

        world.spec("imageSpec: 'bad:1'").run(60);

        assertRolledBack("panic: boom");
        assertThat(world.podNames()).isEqualTo(pods);
        assertThat(world.steps).containsOnlyOnce("RolledBack");

        image.crash = _ -> null;
        world.spec("imageSpec: 'bad:1', replicas: 2").settle();
        assertRolledBack("panic: boom");
        world.annotate(NUMAResourcesScheduler.RETRY_ANNOTATION, "1").settle();
        assertThat(world.status().lastGoodRevision().image().requested()).isEqualTo("bad:1");
    }

    @Test
    void aRevisionThatMissesItsDeadlineIsRolledBack() {
        world.image("stalls:1", "4.16").stalls = config -> config.contains(SchedulerNames.LEASE);

        world.spec("imageSpec: 'stalls:1', rolloutDeadline: 20s").run(60);

        assertRolledBack("missed its deadline of 20s");
    }

    @Test
    void aRevisionThatStartsToCrashSoonAfterItsRolloutIsRolledBack() {
        FakeImage image = world.image("later:1", "4.21");
        world.spec("imageSpec: 'later:1'").run(60);

        image.crashingOn("");
        world.settle();

        assertRolledBack("crashed after its rollout");
    }

    @Test
    void aCrashAfterTheProbationIsReportedButNotRolledBack() {
        FakeImage image = world.image("later:1", "4.21");
        world.spec("imageSpec: 'later:1'").settle();
        world.now = world.now.plus(RolloutStateMachine.PROBATION);

        image.crashingOn("");
        world.settle();

        assertThat(world.status().currentRevision().image().requested()).isEqualTo("later:1");
        assertThat(world.condition("Degraded")).isEqualTo("True/SchedulerUnavailable");
        assertThat(world.message("Available")).contains("panic: boom");
    }

    @Test
    void anApiServerOutageIsNotBlamedOnTheRevision() {
        FakeImage image = world.image("sound:1", "4.21");
        world.spec("imageSpec: 'sound:1'").settle();

        image.crash = _ -> "Error: dial tcp 10.0.0.1:443: connect: connection refused";
        world.settle();

        assertThat(world.status().currentRevision().image().requested()).isEqualTo("sound:1");
    }

    @Test
    void aFirstRevisionThatFailsLeavesNoDeployment() {
        World fresh = new World();
        fresh.image(World.STOCK, "1.34.3").crashingOn(SchedulerNames.LEASE);

        fresh.spec("imageSpec: '%s'".formatted(World.STOCK)).settle();

        assertThat(fresh.condition("Degraded")).isEqualTo("True/RolloutFailed");
        assertThat(fresh.condition("Available")).isEqualTo("False/NotRolledOut");
        assertThat(fresh.deployment()).isNull();
    }

    @Test
    void aClusterUpgradeRollsForwardThroughTheGate() {
        world.platform = OfflinePlatform.of("v1.35.1-eks-1", false);
        assertThat(world.run(5).condition("Compatible")).isEqualTo("False/ImagePullFailed");
        assertThat(world.status().currentRevision()).isEqualTo(good);

        world.image("registry.k8s.io/kube-scheduler:v1.35.1", "1.35.1");

        assertThat(world.run(40).status().currentRevision().image().version()).isEqualTo("kube-scheduler 1.35.1");
        assertThat(world.status().previousRevision()).isEqualTo(good);
    }

    @Test
    void anOperatorUpgradeChangesNoPodUntilItsRevisionHasPassedTheGate() {
        PodTemplateSpec template = world.deployment().getSpec().getTemplate();
        world.operatorImage = "operator:2";
        world.steps.clear();

        while (!world.steps.contains("RollingOut")) {
            assertThat(world.run(1).deployment().getSpec().getTemplate()).isEqualTo(template);
        }

        assertThat(world.settle().schedulerPods())
                .hasSize(2)
                .allMatch(pod ->
                        pod.getSpec().getContainers().getLast().getImage().equals("operator:2"));
        assertThat(world.steps).containsExactly("Identifying", "Probing", "Trial", "RollingOut", "RolledOut");
    }

    @Test
    void theOldRevisionKeepsItsPermissionsUntilItIsGone() {
        world.image("old:1", "1.29.4");
        world.spec("imageSpec: 'old:1'");

        do {
            assertThat(world.all(ClusterRole.class).getFirst().toString()).contains("resourceslices");
        } while (world.run(1).status().rollout() != null);

        assertThat(world.run(1).all(ClusterRole.class).getFirst().toString()).doesNotContain("resourceslices");
        assertThat(world.condition("Upgradeable")).isEqualTo("False/VersionSkew");
    }

    @ParameterizedTest
    @ValueSource(classes = {Deployment.class, ConfigMap.class})
    void theGoodRevisionIsRestoredThoughTheSpecNoLongerDescribesIt(Class<?> deleted) {
        world.spec("logLevel: Loud").run(2);
        List<HasMetadata> before = world.plan().objects();

        world.objects.removeIf(deleted::isInstance);

        assertThat(world.plan().objects()).isEqualTo(before);
    }

    @Test
    void aCrashWithinTheProbationIsRolledBackThoughTheOperatorReturnsAfterIt() {
        FakeImage image = world.image("later:1", "4.21");
        world.spec("imageSpec: 'later:1'").settle();
        image.crashingOn("");
        world.tick();
        world.tick();
        world.now = world.now.plus(RolloutStateMachine.PROBATION);

        world.settle();

        assertRolledBack("crashed after its rollout");
    }

    @Test
    void aPullThatFailsOnlyInTheDeploymentIsRetried() {
        FakeImage image = world.image("blip:1", "4.21");
        world.spec("imageSpec: 'blip:1', rolloutDeadline: 10s");
        while (!world.run(1).steps.getLast().equals("RollingOut")) {
            assertThat(world.condition("Degraded")).startsWith("False");
        }
        world.kubelet.images.remove("blip:1");
        world.run(16);
        assertRolledBack("It will be tried again");

        world.kubelet.images.put("blip:1", image);

        assertThat(world.run(40).status().lastGoodRevision().image().requested())
                .isEqualTo("blip:1");
    }

    @Test
    void aLostStatusIsRebuiltFromTheDeploymentEvenWithNoLeader() {
        List<String> pods = world.podNames();
        world.all(Lease.class).getFirst().setSpec(null);
        world.resource.setStatus(null);

        world.settle();

        assertThat(world.status().lastGoodRevision().name()).isEqualTo(good.name());
        assertThat(world.podNames()).isEqualTo(pods);
    }

    private void assertRolledBack(String why) {
        assertThat(world.condition("Degraded")).isEqualTo("True/RolledBack");
        assertThat(world.message("Degraded")).contains(why, "Rolled back to revision " + good.name());
        assertThat(world.condition("Available")).isEqualTo("True/Available");
        assertThat(world.status().currentRevision()).isEqualTo(good);
        assertThat(Revision.labelOf(world.deployment())).contains(good.name());
    }
}
