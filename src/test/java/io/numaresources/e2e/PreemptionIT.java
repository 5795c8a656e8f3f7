package io.numaresources.e2e;

import static io.numaresources.e2e.Priorities.priority;
import static io.numaresources.e2e.Priorities.slowToEnd;
import static io.numaresources.e2e.Workloads.boundTo;
import static io.numaresources.e2e.Workloads.on;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Preemption by zone, on node-0, whose zones have 14 and 16 CPUs. */
class PreemptionIT {
    private static final Lab LAB = Lab.get();
    private static final Consumer<PodSpec> THERE = on("node-0");
    private static final Consumer<PodSpec> CRITICAL = THERE.andThen(priority("high"));

    @RegisterExtension
    final Workloads pods = new Workloads();

    @BeforeAll
    static void install() {
        Stack.install(LAB);
        Priorities.create(LAB);
    }

    @Test
    void aPodHeldOnlyByZonesEvictsOneVictimWhichGetsItsGracePeriod() {
        pods.place("kept", "10", THERE.andThen(priority("medium")));
        pods.create(
                "victim",
                "10",
                THERE.andThen(spec -> spec.setSchedulerName("default-scheduler"))
                        .andThen(slowToEnd(6)));
        pods.awaitPhase("victim", "Running");

        pods.create("critical", "8", CRITICAL);

        pods.awaitWaiting("critical", "preempted " + pods.namespace() + "/victim has ended");
        Pod victim = pods.of("victim").getFirst();
        assertThat(victim.getMetadata().getDeletionGracePeriodSeconds()).isEqualTo(6);
        assertThat(victim.getStatus().getConditions())
                .anyMatch(condition -> condition.getType().equals("DisruptionTarget")
                        && condition.getReason().equals("PreemptionByScheduler"));
        pods.create("rival", "10", THERE);
        pods.awaitAdmitted("critical");
        pods.awaitWaiting("rival", "");
        assertThat(evicted()).containsExactly("victim");
    }

    @Test
    void onAFullNodeBothVictimsComeFromOneZone() {
        // The kubelet takes the first zone with room, so the two youngest end up in different zones.
        pods.place("a", "6", THERE);
        pods.place("b", "4", THERE);
        pods.place("fixed", "12", THERE.andThen(priority("high")));
        pods.place("c", "3", THERE);
        pods.place("d", "4", THERE);
        FreshLedger.awaitReports(LAB);

        pods.place("critical", "8", CRITICAL);

        assertThat(evicted()).hasSize(2).isSubsetOf("a", "b", "c");
    }

    @Test
    void aPodUnderADisruptionBudgetIsSparedWhenAnotherWillDo() {
        pods.place("dearer", "10", THERE.andThen(priority("medium")));
        pods.place("guarded", "10", THERE);
        pods.awaitPhase("guarded", "Running");
        LAB.kubectl(
                "create",
                "poddisruptionbudget",
                "guarded",
                "-n",
                pods.namespace(),
                "--selector=app=guarded",
                "--min-available=1");
        FreshLedger.awaitReports(LAB);

        pods.place("critical", "8", CRITICAL);

        assertThat(evicted()).containsExactly("dearer");
    }

    @Test
    void itEvictsOnlyWhenThatGetsThePodAdmitted() {
        pods.place("low", "12", boundTo("node-0"));
        pods.place("high", "8", boundTo("node-0").andThen(priority("high")));
        FreshLedger.awaitReports(LAB);

        // Evicting the low pod would free 22 CPUs in all, but only 14 in a zone.
        pods.create("too-wide", "16", on("node-0").andThen(priority("medium")));
        pods.awaitWaiting("too-wide", "Insufficient cpu");
        pods.place("witness", "100m burstable", on("node-1"));
        assertThat(pods.of("low"))
                .singleElement()
                .satisfies(pod -> assertThat(pod.isMarkedForDeletion()).isFalse());

        pods.place("fits-then", "12", on("node-0").andThen(priority("medium")));
        LAB.await("the victim to go", () -> pods.of("low").isEmpty());
        assertThat(pods.of("high")).hasSize(1);
    }

    @Test
    void freedRoomGoesToTheHigherPriorityThoughItBacksOffBehindACrowd() {
        // Its zone of 14 CPUs has room for only one of the pods that wait.
        pods.place("goes", "10", CRITICAL);
        pods.place("stays", "10", CRITICAL);
        pods.awaitPhase("goes", "Running");
        pods.create("critical", "8", CRITICAL);
        pods.awaitWaiting("critical", "in one zone");
        // Each change of the node is another failed try, which doubles its back-off.
        for (int i = 0; i < 5; i++) {
            LAB.kubectl("label", "node", "node-0", "--overwrite", i == 4 ? "tries-" : "tries=" + i);
        }
        AtOnce.forRange(0, 30, i -> pods.create("low-" + i, "8", THERE));
        pods.awaitWaiting("low-29", "zone");

        pods.forceDelete("goes");

        pods.awaitAdmitted("critical");
        assertThat(IntStream.range(0, 30))
                .allSatisfy(i -> assertThat(pods.of("low-" + i))
                        .singleElement()
                        .satisfies(
                                pod -> assertThat(pod.getSpec().getNodeName()).isNull()));
    }

    private List<String> evicted() {
        return LAB.awaitValue(
                "the Event of a victim",
                () -> LAB
                        .client()
                        .v1()
                        .events()
                        .inNamespace(pods.namespace())
                        .withField("reason", "Preempted")
                        .list()
                        .getItems()
                        .stream()
                        .map(event -> event.getInvolvedObject().getName())
                        .toList(),
                names -> !names.isEmpty());
    }
}
