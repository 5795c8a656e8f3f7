package io.numaresources.rollout;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.api.model.batch.v1.JobBuilder;
import io.numaresources.api.SchedulerRollout;
import io.numaresources.render.scheduler.SchedulerNames;
import io.numaresources.rollout.status.FailedReconciliation;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

/** The planner keeps nothing in memory, so a restart is a pass that is cut short and a time with no passes. */
class OperatorRestartTest {
    private static final Map<Change, List<Object>> ENDS = new ConcurrentHashMap<>();

    enum Change {
        Sound,
        Rejected,
        CrashesInTrial,
        CrashesInDeployment
    }

    @Property(tries = 60, seed = "3")
    void dyingAtAnyWriteOfAnyPassLeadsToTheSameEnd(
            @ForAll Change change,
            @ForAll @IntRange(max = 16) int passes,
            @ForAll @IntRange(max = 18) int writes,
            @ForAll boolean awayPastEveryDeadline) {
        World interrupted = changed(change).run(passes);

        interrupted.pass(writes, false);
        for (int second = 0; second < (awayPastEveryDeadline ? 45 : 2); second++) {
            interrupted.tick();
            assertThat(interrupted.schedulerPods()).anyMatch(interrupted.kubelet::canLead);
        }

        assertThat(end(interrupted.settle()))
                .isEqualTo(ENDS.computeIfAbsent(change, _ -> end(changed(change).settle())));
    }

    @Test
    void aJobThatExpiredWhileTheOperatorWasAwayIsRunAgain() {
        World world = changed(Change.Sound).run(2);
        world.all(Job.class)
                .getFirst()
                .setStatus(new JobBuilder()
                        .withNewStatus()
                        .addNewCondition()
                        .withType("Failed")
                        .withStatus("True")
                        .endCondition()
                        .endStatus()
                        .buildStatus());
        world.pods.retainAll(world.schedulerPods());

        assertThat(end(world.settle())).isEqualTo(end(changed(Change.Sound).settle()));
    }

    @Test
    void aPassThatFailsSaysSoAndLosesNothing() {
        World world = changed(Change.Sound).run(6);
        SchedulerRollout rollout = world.status().rollout();

        world.resource.setStatus(
                FailedReconciliation.undecided(world.status(), new IllegalStateException("no answer")));

        assertThat(world.condition("Degraded")).isEqualTo("True/InternalError");
        assertThat(world.status().rollout()).isEqualTo(rollout);
        assertThat(world.settle().condition("Degraded")).isEqualTo("False/Degraded");
        assertThat(world.status().lastGoodRevision().name()).isEqualTo(rollout.revision());
    }

    private static World changed(Change change) {
        World world = new World().run(14);
        FakeImage image = world.image("next:1", "4.21");
        switch (change) {
            case Sound -> {}
            case Rejected -> image.refusing("", "Error: no");
            case CrashesInTrial -> image.crashingOn("");
            case CrashesInDeployment -> image.crashingOn(SchedulerNames.LEASE);
        }
        return world.spec("imageSpec: 'next:1', rolloutDeadline: 20s, probeDeadline: 10s");
    }

    private static List<Object> end(World world) {
        return List.of(
                world.status().lastGoodRevision().name(),
                world.status().conditions().stream()
                        .map(condition -> condition.getStatus() + condition.getReason() + condition.getMessage())
                        .toList(),
                world.schedulerPods().stream()
                        .map(pod -> pod.getMetadata().getLabels())
                        .toList(),
                world.objects.stream()
                        .map(object ->
                                object.getKind() + "/" + object.getMetadata().getName())
                        .sorted()
                        .toList());
    }
}
