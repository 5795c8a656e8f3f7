package io.numaresources.rollout;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodCondition;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.api.model.coordination.v1.LeaseSpec;
import io.numaresources.health.FirstSeenTimes;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** Each rule holds whether the clocks that stamp the objects are behind the operator's, with it or ahead. */
@ParameterizedClass
@ValueSource(ints = {-3600, 0, 3600})
class SchedulerLeaderTest {
    private final World world = new World().run(40);
    private final Pod leader = world.schedulerPods().getFirst();
    private final LeaseSpec lease = world.all(Lease.class).getFirst().getSpec();

    @Parameter
    int skew;

    @Test
    void aLeaderCountsForAsLongAsItRenews() {
        renewFor(30);
        assertThat(world.condition("Available")).isEqualTo("True/Available");

        world.now = world.now.plusSeconds(16);
        world.pass(0, true);

        assertThat(world.condition("Available")).isEqualTo("False/NoLeader");
    }

    @Test
    void aLeaderThatStaysUnreadyIsDeletedForAReadyStandby() {
        turnUnready();

        renewFor(10);
        assertThat(world.message("Available")).contains(leader.getMetadata().getName() + " holds it, and is not ready");
        assertThat(world.plan().obsolete()).doesNotContain(leader);

        renewFor(7);
        assertThat(world.plan().obsolete()).contains(leader);

        world.pods.retainAll(List.of(leader));
        assertThat(world.plan().obsolete()).as("with no standby").doesNotContain(leader);
    }

    @Test
    void aTerminatingLeaderThatKeepsRenewingIsNoHandoverAndIsForcedOut() {
        leader.getMetadata().setDeletionTimestamp(theirTime().plusSeconds(30).toString());

        renewFor(3);
        assertThat(world.condition("Available")).isEqualTo("True/Available");

        renewFor(4);
        assertThat(world.condition("Available")).isEqualTo("False/NoLeader");
        assertThat(world.message("Available"))
                .contains(leader.getMetadata().getName() + " holds it, and is Terminating");
        assertThat(world.plan().obsolete()).doesNotContain(leader);

        renewFor(5);
        assertThat(world.plan().obsolete()).contains(leader);

        renewFor(30);
        assertThat(world.message("Degraded")).contains("is Terminating");
    }

    @Test
    void aReleasedLeaseThatNobodyTakesEndsAvailability() {
        lease.setHolderIdentity("");
        renewFor(1);
        assertThat(world.condition("Available")).isEqualTo("True/Available");

        world.now = world.now.plusSeconds(6);
        world.pass(0, true);

        assertThat(world.condition("Available")).isEqualTo("False/NoLeader");
    }

    @Test
    void aRestartedOperatorForcesATerminatingLeaderOutToo() {
        leader.getMetadata().setDeletionTimestamp(theirTime().toString());
        world.firstSeen = FirstSeenTimes.NONE;

        renewFor(12);

        assertThat(world.plan().obsolete()).contains(leader);
    }

    private void turnUnready() {
        PodCondition ready = leader.getStatus().getConditions().getFirst();
        ready.setStatus("False");
        ready.setLastTransitionTime(theirTime().toString());
    }

    private void renewFor(int seconds) {
        leader.getStatus()
                .getContainerStatuses()
                .getFirst()
                .getState()
                .getRunning()
                .setStartedAt(theirTime().toString());
        for (int second = 0; second < seconds; second++) {
            world.now = world.now.plusSeconds(1);
            lease.setRenewTime(theirTime().atZone(ZoneOffset.UTC));
            world.pass(0, true);
        }
    }

    private Instant theirTime() {
        return world.now.plusSeconds(skew);
    }
}
