package io.numaresources.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** What cannot work never touches the scheduler that runs. */
class RolloutGateIT {
    private static final Lab LAB = Lab.get();
    private static final SchedulerUser USER = new SchedulerUser(LAB);

    private static List<String> containers;
    private static String revision;
    private static String configuration;

    @BeforeAll
    static void runAWorkingScheduler() {
        Stack.install(LAB);
        USER.setSingle("");
        Stack.awaitCalm(LAB);
        revision = USER.status().currentRevision().name();
        containers = USER.containers();
        configuration = USER.shownConfiguration();
    }

    @AfterAll
    static void restore() {
        USER.setSpec("");
        USER.awaitSettled();
    }

    @AfterEach
    void theSchedulerWasUntouchedAndCorrectingTheSpecRecovers() {
        try {
            assertThat(USER.containers()).hasSize(2).isEqualTo(containers);
            assertThat(USER.shownConfiguration()).isEqualTo(configuration);
            assertThat(USER.condition("Available").getStatus()).isEqualTo("True");
            PodTraffic.assertBinds(LAB);
        } finally {
            USER.setSingle("");
        }
        assertThat(USER.awaitSettled().currentRevision().name()).isEqualTo(revision);
        assertThat(USER.condition("Compatible").getStatus()).isEqualTo("True");
        assertThat(USER.containers()).isEqualTo(containers);
        USER.awaitNoProbeLeft();
    }

    @Test
    void aMissingImageFailsToPull() {
        assertThat(rejection("imageSpec: 'localhost/absent:1'", "ImagePullFailed"))
                .contains("localhost/absent:1", "spec.imagePullSecrets");
        LAB.await("a time for the retry", () -> USER.status().rollout().retryAt() != null);
    }

    @Test
    void busyboxIsNoScheduler() {
        assertThat(rejection("imageSpec: '" + Lab.BUSYBOX + "'", "NotAScheduler"))
                .contains("/bin/kube-scheduler");
    }

    @Test
    void anImageThatHangsTimesOut() {
        String image = StandIns.broken(LAB, "hangs", "exec sleep 3600");

        assertThat(rejection("probeDeadline: 3s, imageSpec: '" + image + "'", "ProbeTimedOut"))
                .contains("within 3s");
    }

    @Test
    void aRejectionIsFoundAboveItsUsageText() {
        String image = StandIns.broken(LAB, "refuses", "refuse");

        assertThat(rejection("imageSpec: '" + image + "'", "ConfigurationRefused"))
                .contains("unknown field \"cache.informerMode\"", "OpenShift 4.14")
                .doesNotContain("Usage text");
        assertThat(USER.status().rollout().retryAt()).isNull();
    }

    @Test
    void aSettingThatTheImageLacksIsRejected() {
        assertThat(rejection(
                        "preemptionMode: Enabled, imageSpec: " + StandIns.broken(LAB, "no-preemption", ""),
                        "UnsupportedSetting"))
                .contains(
                        "spec.preemptionMode",
                        "OpenShift 4.14",
                        "scheduler-plugins master",
                        "Remove spec.preemptionMode");
    }

    @Test
    void theDefaultSchedulersNameIsRejected() {
        assertThat(rejection("schedulerName: default-scheduler", "InvalidSpec")).contains("spec.schedulerName");
    }

    @Test
    void anImageThatPassesTheProbeAndCrashesGetsNoFurtherThanItsTrial() {
        String image = StandIns.broken(LAB, "crashes", "probing && exit; echo 'panic: index out of range' >&2; exit 2");

        USER.setSingle("imageSpec: '" + image + "'");

        assertThat(USER.await("Degraded", "True", "RolledBack").getMessage())
                .contains("trial", "panic: index out of range", revision);
    }

    @Test
    void anImageThatNeverTakesItsLeaseMissesItsDeadline() {
        String image = StandIns.broken(
                LAB, "stalls", "probing && exit; echo 'failed to list *v1.CSINode' >&2; exec sleep 3600");

        USER.setSingle("rolloutDeadline: 15s, imageSpec: '" + image + "'");

        assertThat(USER.await("Degraded", "True", "RolledBack").getMessage())
                .contains("after 15s", "failed to list *v1.CSINode");
    }

    private static String rejection(String fields, String reason) {
        USER.setSingle(fields);
        String message = USER.await("Compatible", "False", reason).getMessage();
        assertThat(USER.condition("Degraded").getReason()).isEqualTo(reason);
        USER.awaitEvents(reason);
        return message;
    }
}
