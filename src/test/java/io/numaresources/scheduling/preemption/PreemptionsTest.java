package io.numaresources.scheduling.preemption;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.ContainerPort;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodStatusBuilder;
import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.scheduling.FilterResult;
import io.numaresources.scheduling.PlanningCluster;
import io.numaresources.scheduling.PodShapes;
import io.numaresources.scheduling.TestPods;
import io.numaresources.scheduling.planning.Applicant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The node has two zones of 16 CPUs, with 4 and 6 free. */
class PreemptionsTest {
    private final PlanningCluster cluster = new PlanningCluster();
    private Preemptions preemptions = newLeader(true);

    @BeforeEach
    void fill() {
        cluster.run("n", "twelve", "12", 0);
        cluster.run("n", "ten", "10", 1);
    }

    @Test
    void theRoomIsKeptForThePreemptorWhichEvictsOnlyOnce() {
        Pod pod = critical("p");

        turnAway(pod);
        turnAway(pod);
        assertThat(preemptions.answer(cluster.applicant(pod), Map.of("n", Set.of("ten")), cluster.now))
                .isEmpty();

        assertThat(cluster.evicted).containsExactly("twelve");
        assertThat(cluster.nominated).containsEntry("p", "n");
        assertThat(preemptions.status(cluster.cache.facts(pod)))
                .get()
                .asString()
                .contains("preempted default/twelve has ended");
        cluster.end("twelve");
        assertThat(cluster.node("n").why("10")).isEqualTo("its room is reserved for default/p");
        assertThat(cluster.node("n").fits("6"))
                .as("a pod that leaves it its room")
                .isTrue();
        assertThat(cluster.evaluator.fit(cluster.cache.facts(pod), "n", cluster.now))
                .isInstanceOf(FilterResult.Fits.class);
    }

    @Test
    void aNewLeaderFindsThePlanInTheNominationAndEvictsNobodyMore() {
        Pod pod = critical("p");
        turnAway(pod);
        cluster.cache.holds().release("p");
        preemptions = newLeader(true);
        pod.setStatus(new PodStatusBuilder().withNominatedNodeName("n").build());

        turnAway(pod);

        assertThat(cluster.evicted).containsExactly("twelve");
        assertThat(cluster.cache.holds().count()).isOne();
    }

    @Test
    void twoPreemptorsDoNotCountOnTheSameRoom() {
        turnAway(cluster.create("p", "14", 9, _ -> {}));
        turnAway(cluster.create("q", "14", 9, _ -> {}));
        turnAway(cluster.create("r", "14", 9, _ -> {}));

        assertThat(cluster.evicted).containsExactly("twelve", "ten");
        assertThat(cluster.nominated).containsOnlyKeys("p", "q");
    }

    @Test
    void nobodyIsEvictedForNothing() {
        turnAway(cluster.create("too-wide", "17", 9, _ -> {}));
        turnAway(cluster.create("polite", "8", 9, spec -> spec.setPreemptionPolicy("Never")));
        turnAway(cluster.create("equal", "8", 0, _ -> {}));
        cluster.node("n")
                .show(cluster.cache.pod(TestPods.name("ten")).orElseThrow().asTerminating());
        turnAway(critical("served-by-a-pod-that-is-ending"));

        assertThat(cluster.evicted).isEmpty();
        assertThat(cluster.nominated).containsOnlyKeys("served-by-a-pod-that-is-ending");
    }

    @Test
    void whenDisabledOnlyKubeSchedulersOwnVictimsAreVetted() {
        preemptions = newLeader(false);
        turnAway(critical("by-zone"));
        assertThat(cluster.evicted).isEmpty();

        Applicant wide = cluster.applicant(cluster.create("wide", "16", 9, _ -> {}));
        assertThat(preemptions
                        .answer(wide, Map.of("n", Set.of("ten")), cluster.now)
                        .orElseThrow()
                        .victimUids())
                .containsExactly("ten");
    }

    @Test
    void aVictimThatKubeSchedulerChoseForItsHostPortStillGoes() {
        Consumer<PodSpec> port =
                spec -> spec.getContainers().getFirst().setPorts(List.of(new ContainerPort(80, null, 80, null, null)));
        Pod holder = new PodBuilder()
                .withNewMetadata()
                .endMetadata()
                .withSpec(PodShapes.spec("10"))
                .build();
        port.accept(holder.getSpec());
        cluster.index.putPod(TestPods.name("ten"), holder);

        Applicant applicant = cluster.applicant(cluster.create("p", "12", 9, port));

        assertThat(preemptions
                        .answer(applicant, Map.of("n", Set.of("ten")), cluster.now)
                        .orElseThrow()
                        .victimUids())
                .containsExactly("ten");
    }

    @Test
    void roomThatAnotherSchedulerKeepsTakingIsGivenUpAfterThreeTries() {
        Pod pod = cluster.create("p", "8", 1, _ -> {});
        for (int round = 0; round < 5; round++) {
            turnAway(pod);
            if (cluster.evicted.size() > round) {
                cluster.end(cluster.evicted.getLast());
                cluster.run("n", "replacement-" + round, "12", 0);
                preemptions.advance(cluster.now);
            }
        }

        assertThat(cluster.evicted).hasSize(3);
        assertThat(cluster.wasted).containsExactly("RoomTaken", "RoomTaken", "RoomTaken");
        assertThat(preemptions.status(cluster.cache.facts(pod)))
                .get()
                .asString()
                .contains("no more after 3 tries");
        assertThat(cluster.nominated).isEmpty();
    }

    @Test
    void aRefusedEvictionFreesTheRoom() {
        cluster.refusal = "denied";
        turnAway(critical("p"));
        preemptions.advance(cluster.now);

        assertThat(cluster.cache.holds().count()).isZero();
        assertThat(cluster.nominated).isEmpty();
    }

    private Preemptions newLeader(boolean enabled) {
        return new Preemptions(cluster.cache, cluster.evaluator, cluster.index, cluster, enabled);
    }

    private Pod critical(String name) {
        return cluster.create(name, "8", 9, _ -> {});
    }

    private void turnAway(Pod pod) {
        PodInfo facts = cluster.cache.facts(pod);
        var waits = (FilterResult.Waits) cluster.evaluator.fit(facts, "n", cluster.now);
        preemptions.turnedAway(pod, facts, Map.of("n", waits), cluster.now);
        cluster.now = cluster.now.plusMillis(300);
        preemptions.advance(cluster.now);
    }
}
