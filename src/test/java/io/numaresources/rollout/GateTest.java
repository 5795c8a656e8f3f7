package io.numaresources.rollout;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.numaresources.api.SchedulerImage;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Identifying, probing and the trial: whatever fails here leaves the running pods alone. */
class GateTest {
    private static final String INFORMER_ERROR = "Error: strict decoding error: unknown field \"cache.informerMode\"";

    private final World world = new World().settle();
    private final List<String> pods = world.podNames();

    @Test
    void anEmptySpecGoesThroughEveryStageAndLeavesNothingBehind() {
        assertThat(world.steps).containsExactly("Identifying", "Probing", "Trial", "RollingOut", "RolledOut");
        assertThat(Stream.of("Available", "Progressing", "Degraded", "Upgradeable", "Compatible")
                        .map(world::condition))
                .containsExactly(
                        "True/Available", "False/Progressing", "False/Degraded", "True/Upgradeable", "True/Compatible");
        assertThat(world.message("Degraded")).isEmpty();
        assertThat(world.all(Job.class)).isEmpty();
        assertThat(world.all(ConfigMap.class)).hasSize(2);
        assertThat(world.all(Lease.class)).hasSize(1);
    }

    @Test
    void aFailedPullIsRetriedEverLessOftenAndStaysInViewMeanwhile() {
        world.spec("imageSpec: 'late:1'").run(5);
        for (int second = 0; second < 100; second++) {
            assertRefused("ImagePullFailed");
            world.run(1);
        }
        assertThat(world.status().rollout().failures()).isEqualTo(4);

        world.image("late:1", "4.21");
        world.run(100);

        assertThat(world.condition("Degraded")).isEqualTo("False/Degraded");
        assertThat(world.status().lastGoodRevision().image().version()).isEqualTo("OpenShift 4.21");
    }

    @Test
    void anImageWithNoSchedulerIsNotTriedAgain() {
        world.image("busybox:1", "1.36.1").binary = "/bin/sh";

        world.spec("imageSpec: 'busybox:1'").run(40);

        assertRefused("NotAScheduler");
        assertThat(world.status().rollout().failures()).isOne();
    }

    @Test
    void aProgramThatOnlyHasTheSchedulersPathIsNoScheduler() {
        world.image("other:1", "").refusing("", "usage: frobnicate FILE").version = "frobnicate 2";

        world.spec("imageSpec: 'other:1'").settle();

        assertRefused("NotAScheduler");
    }

    @Test
    void anImageThatHangsTimesOut() {
        world.image("hangs:1", "4.16").hangs = true;

        world.spec("imageSpec: 'hangs:1'").run(40);

        assertRefused("ProbeTimedOut");
    }

    @Test
    void aJobThatGetsNoPodSaysWhy() {
        world.jobsGetPods = false;

        world.spec("logLevel: Debug, rolloutDeadline: 5s").run(10);

        assertRefused("ProbeNotStarted");
        assertThat(world.message("Compatible")).contains("exceeded quota");
    }

    @Test
    void anUnreadableLogIsNoVerdictOnTheImage() {
        world.kubelet.logsReadable = false;
        world.spec("logLevel: Debug, rolloutDeadline: 5s").run(10);
        assertRefused("ProbeNotStarted");

        world.kubelet.logsReadable = true;

        assertThat(world.run(40).status().rollout()).isNull();
    }

    @Test
    void anEarlyBuildThatLacksOneOfOurDefaultsWorksWithoutIt() {
        world.image("early:1", "4.15").refusing("informerMode", INFORMER_ERROR);

        world.spec("imageSpec: 'early:1'").run(30);

        assertThat(world.status().rollout()).isNull();
        assertThat(world.status().lastGoodRevision().image().lacks()).containsExactly("cache.informerMode");
        assertThat(world.condition("DedicatedInformerActive")).startsWith("False");
    }

    @Test
    void theSameBuildIsRejectedIfTheUserAskedForThat() {
        world.image("early:1", "4.15").refusing("informerMode", INFORMER_ERROR);

        world.spec("imageSpec: 'early:1', schedulerInformer: Dedicated").settle();

        assertRefused("ConfigurationRefused");
        assertThat(world.message("Compatible")).contains(INFORMER_ERROR, "Remove spec.schedulerInformer");
    }

    @Test
    void anImageThatRejectsWhatItIsNoLongerGivenIsRejected() {
        world.image("stubborn:1", "4.16").refusing("", INFORMER_ERROR);

        world.spec("imageSpec: 'stubborn:1'").settle();

        assertRefused("ConfigurationRefused");
    }

    @Test
    void anUnstampedBuildWithoutThePluginRunsWithTheExtenderAlone() {
        world.image("own:1", "0.0.0-master").rejection = config ->
                config.contains("      - name: NodeResourceTopologyMatch")
                        ? "\"command failed\" err=\"PreFilterPlugin \\\"NodeResourceTopologyMatch\\\" does not exist\""
                        : null;

        world.spec("imageSpec: 'own:1'").run(40);

        assertThat(world.status().rollout()).isNull();
        assertThat(world.status().lastGoodRevision().image())
                .extracting(SchedulerImage::version, SchedulerImage::lacks)
                .containsExactly("unknown", List.of("NodeResourceTopologyMatch"));
    }

    @Test
    void aSchedulerThatLooksHealthyButTakesNoLeaseFailsItsTrial() {
        world.image("stalls:1", "4.16").stalls = _ -> true;

        world.spec("imageSpec: 'stalls:1', rolloutDeadline: 20s").run(40);

        assertThat(world.condition("Degraded")).isEqualTo("True/RolledBack");
        assertThat(world.message("Degraded")).contains("did not take its lease: failed to list *v1.CSINode");
        assertThat(world.podNames()).isEqualTo(pods);
    }

    @Test
    void aDigestIsPinnedAsTheKubeletReportsIt() {
        String digest = "@sha256:" + "a".repeat(64);
        FakeImage image = world.image("team/scheduler:moving", "4.21");
        image.id = "docker.io/team/scheduler" + digest;
        world.kubelet.images.put("team/scheduler" + digest, image);

        world.spec("imageSpec: 'team/scheduler:moving'").settle();

        assertThat(world.schedulerPods())
                .hasSize(2)
                .allMatch(pod ->
                        pod.getSpec().getContainers().getFirst().getImage().equals("team/scheduler" + digest));
    }

    @ParameterizedTest
    @ValueSource(strings = {"Probing", "Trial", "RollingOut"})
    void aTagWithNoDigestThatMovesIsProbedAgain(String stage) {
        FakeImage image = world.image("local:1", "4.21");
        world.spec("imageSpec: 'local:1'");
        while (!stage.equals(world.steps.getLast())) {
            world.run(1);
        }

        image.id = "sha256:moved";
        world.run(5);

        assertRefused("ImageChanged");
        assertThat(world.run(40).status().lastGoodRevision().image().id()).isEqualTo("sha256:moved");
    }

    @Test
    void aPodThatGetsAnotherImageUnderTheSameTagSendsThatImageThroughTheGate() {
        world.image(World.STOCK, "1.34.4").id = "sha256:moved";
        world.pods.removeFirst();

        world.run(30);

        assertThat(world.status().lastGoodRevision().image())
                .extracting(SchedulerImage::id, SchedulerImage::version)
                .containsExactly("sha256:moved", "kube-scheduler 1.34.4");
        assertThat(world.podNames()).doesNotContainAnyElementsOf(pods);
    }

    @Test
    void correctingTheSpecRecoversWithNoRollout() {
        world.image("example.com/plugin:1", "4.16");
        world.spec("preemptionMode: Enabled, imageSpec: 'example.com/plugin:1'").settle();
        assertRefused("UnsupportedSetting");
        world.spec("logLevel: Loud").run(2);
        assertRefused("InvalidSpec");

        world.spec("").run(1);

        assertThat(world.condition("Compatible")).isEqualTo("True/Compatible");
        assertThat(world.podNames()).isEqualTo(pods);
    }

    private void assertRefused(String reason) {
        assertThat(world.condition("Compatible")).isEqualTo("False/" + reason);
        assertThat(world.condition("Degraded")).isEqualTo("True/" + reason);
        assertThat(world.condition("Available")).isEqualTo("True/Available");
        assertThat(world.podNames()).isEqualTo(pods);
    }

    @Test
    void theLikelyPathIsTriedAloneAndTheOthersOnlyIfItHasNoScheduler() {
        var moved = new World();
        moved.image(World.STOCK, "1.34.3").binary = "/kube-scheduler";

        assertThat(moved.run(2).pods)
                .singleElement()
                .satisfies(pod -> assertThat(pod.getSpec().getContainers()).hasSize(1));

        assertThat(moved.settle().status().lastGoodRevision().image().binary()).isEqualTo("/kube-scheduler");
        assertThat(moved.condition("Degraded")).isEqualTo("False/Degraded");
    }
}
