package io.numaresources.rollout.checks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.Mockito.mock;

import io.fabric8.kubernetes.api.model.ContainerStateBuilder;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.numaresources.render.scheduler.SchedulerNames;
import io.numaresources.rollout.DiagnosticSource;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ContainerCrashTest {
    @Test
    void aKubeSchedulerThatWasKilledAndRunsAgainHasNotCrashed() {
        assertThat(crashes(SchedulerNames.SCHEDULER, "Error", true)).isEmpty();
    }

    @Test
    void whileItIsDownStatusTellsWhyButNoRolloutFails() {
        assertThat(crashes(SchedulerNames.SCHEDULER, "Error", false))
                .singleElement()
                .satisfies(crash -> {
                    assertThat(crash.isRepeated()).isFalse();
                    assertThat(crash.describe(mock(DiagnosticSource.class)))
                            .contains("after an outage of the API server");
                });
    }

    @ParameterizedTest
    @CsvSource({"secondary-scheduler, OOMKilled", "extender, Error"})
    void otherKillsCount(String container, String reason) {
        assertThat(crashes(container, reason, true)).singleElement().matches(ContainerCrash::isRepeated);
    }

    private static List<ContainerCrash> crashes(String container, String reason, boolean running) {
        var state = running
                ? new ContainerStateBuilder().withNewRunning("2026-01-01T00:00:00Z")
                : new ContainerStateBuilder().withNewWaiting("", "CrashLoopBackOff");
        return ContainerCrash.in(new PodBuilder()
                        .withNewStatus()
                        .addNewContainerStatus()
                        .withName(container)
                        .withRestartCount(2)
                        .withState(state.build())
                        .withNewLastState()
                        .withNewTerminated()
                        .withExitCode(137)
                        .withReason(reason)
                        .endTerminated()
                        .endLastState()
                        .endContainerStatus()
                        .endStatus()
                        .build())
                .toList();
    }
}
