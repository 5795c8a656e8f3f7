package io.numaresources.e2e;

import static io.numaresources.e2e.StatusWatch.listed;
import static io.numaresources.e2e.Workloads.on;
import static io.numaresources.health.nodes.TopologyConditions.RESTART_SAFE;
import static org.assertj.core.api.Assertions.assertThat;

import io.numaresources.api.NUMAResourcesOperator;
import io.numaresources.api.NUMAResourcesScheduler;
import io.numaresources.api.TopologyStatus;
import io.numaresources.health.nodes.NodeEventRules;
import io.numaresources.kubelet.pod.PodInfo;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Status foretells what a real restart of a kubelet under full-pcpus-only does, and then tells what it did. */
class KubeletRestartIT {
    private static final Lab LAB = Lab.get();
    private static final String NODE = "whole-cores";

    @RegisterExtension
    final Workloads pods = new Workloads();

    @AutoClose
    final StatusWatch status = new StatusWatch(LAB);

    @BeforeAll
    static void addNode() {
        Stack.install(LAB);
        LAB.addNode(NODE, "--full-pcpus-only");
    }

    @AfterAll
    static void removeNode() {
        LAB.removeNode(NODE);
    }

    @Test
    void statusNamesThePodThatARestartThenKills() {
        pods.place("large", "14", on(NODE));
        pods.place("small", "4", on(NODE));
        pods.awaitPhase("large", "Running");
        pods.awaitPhase("small", "Running");
        var large = new TopologyStatus.Pod(pods.namespace(), "large", NODE, 14L);
        String container = containerOf("small");

        assertThat(status.await("a pod at risk", found -> found.podsAtRestartRisk() > 0)
                        .restartRisks())
                .containsExactly(large);
        for (var kind : List.of(NUMAResourcesOperator.class, NUMAResourcesScheduler.class)) {
            assertThat(LAB.awaitCondition(kind, RESTART_SAFE, "False", "PodsAtRisk")
                            .getMessage())
                    .contains(pods.namespace() + "/large", "drain the node")
                    .doesNotContain("/small");
        }
        status.awaitEvent("large", NodeEventRules.AT_RISK);

        LAB.service(NODE, "kubelet", "restart");

        // The kubelet reports either the container's exit or its own rejection, whichever comes first.
        LAB.await(
                "large to end",
                () -> pods.of("large").stream().noneMatch(pod -> PodInfo.of(pod).isLive()));
        // A restarted kubelet admits the oldest first, so by now it has judged both.
        pods.place("marker", "100m burstable", on(NODE));
        assertThat(pods.of("small").getFirst().getStatus().getPhase()).isEqualTo("Running");
        assertThat(containerOf("small")).isEqualTo(container);
        TopologyStatus after = status.await(
                "the killed pod", found -> !listed(found.killedByRestart()).isEmpty());
        assertThat(after.killedByRestart()).containsExactly(large);
        assertThat(LAB.awaitCondition(NUMAResourcesScheduler.class, RESTART_SAFE, "True", "PodsWereKilled")
                        .getMessage())
                .contains(pods.namespace() + "/large");
        assertThat(status.awaitEvent("large", NodeEventRules.KILLED).getMessage())
                .contains("did not finish");
        assertThat(CommandLineIT.numa("explain", "large", "-n", pods.namespace())
                        .orFail())
                .containsAnyOf("It did not finish", "refused it with SMTAlignmentError");
    }

    private String containerOf(String pod) {
        return pods.of(pod)
                .getFirst()
                .getStatus()
                .getContainerStatuses()
                .getFirst()
                .getContainerID();
    }
}
