package io.numaresources.e2e;

import static io.numaresources.e2e.Workloads.on;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import io.numaresources.api.NUMAResourcesScheduler;
import io.numaresources.api.Names;
import io.numaresources.health.Conditions;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A standby takes over from a leader that no kubelet will stop. */
class TakeoverIT {
    private static final Lab LAB = Lab.get();

    @RegisterExtension
    final Workloads pods = new Workloads();

    private Pod leader;
    private String node;

    @BeforeEach
    void findLeader() {
        Stack.install(LAB);
        leader = Schedulers.leader(LAB);
        node = leader.getSpec().getNodeName();
    }

    @AfterEach
    void startKubelet() {
        LAB.service(node, "kubelet", "start");
        // A restarted kubelet marks its pods unready until it has probed them, which it has once a later one runs.
        pods.create("later", "100m burstable", Workloads.boundTo(node));
        pods.awaitPhase("later", "Running");
        Stack.awaitCalm(LAB);
    }

    @Test
    void aTerminatingLeaderGivesUpItsLeaseWithoutTheOperator() {
        var user = new SchedulerUser(LAB);
        user.setPaused(true);
        try {
            user.await("Progressing", "False", "Paused");
            LAB.service(node, "kubelet", "stop");

            LAB.client().resource(leader).delete();

            assertThat(name(Schedulers.leader(LAB))).isNotEqualTo(name(leader));
            // Its token would expire by itself in the end, but it logs this only if it let go.
            assertThat(extenderLog()).contains("the pod is Terminating");
            assertThat(pods.place("after", "2", on(otherNode()))).isEqualTo(otherNode());
        } finally {
            user.setPaused(false);
        }
    }

    @Test
    void aLeaderWhoseExtenderIsFrozenIsForcedOutAndStatusSaysSoMeanwhile() {
        LAB.service(node, "kubelet", "stop");
        Schedulers.signal(LAB, leader, Names.EXTENDER_CONTAINER, "SIGSTOP");

        LAB.client().resource(leader).delete();

        assertThat(LAB.awaitCondition(NUMAResourcesScheduler.class, Conditions.AVAILABLE, "False", "NoLeader")
                        .getMessage())
                .contains(name(leader) + " holds it, and is Terminating");
        assertThat(pods.place("after", "2", on(otherNode()))).isEqualTo(otherNode());
        assertThat(LAB.client().resource(leader).get()).isNull();
    }

    /** From the node's disk, as the kubelet serves no logs. */
    private String extenderLog() {
        String folder = "%s/var/log/pods/%s_%s_%s/%s"
                .formatted(
                        node,
                        Stack.NAMESPACE,
                        name(leader),
                        leader.getMetadata().getUid(),
                        Names.EXTENDER_CONTAINER);
        return Command.run(
                        List.of(
                                "grep",
                                "-rh",
                                "Stopping",
                                LAB.state().resolve(folder).toString()),
                        "")
                .orFail();
    }

    private String otherNode() {
        return node.equals("node-0") ? "node-1" : "node-0";
    }

    private static String name(Pod pod) {
        return pod.getMetadata().getName();
    }
}
