package io.numaresources.scheduling.gang;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.AffinityBuilder;
import io.fabric8.kubernetes.api.model.ContainerPort;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.TopologySpreadConstraintBuilder;
import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.scheduling.PlanningCluster;
import io.numaresources.scheduling.TestPods;
import io.numaresources.scheduling.cache.Reservation;
import io.numaresources.scheduling.planning.GangLabel;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Two nodes, each with two zones of 16 CPUs. */
class GangsTest {
    private static final String HOSTNAME = "kubernetes.io/hostname";

    private final PlanningCluster cluster = new PlanningCluster();
    private final Gangs gangs =
            new Gangs(new Gangs.Context(cluster.cache, cluster.evaluator, cluster.index, cluster, true));

    @BeforeEach
    void addNodes() {
        cluster.node("a1");
        cluster.node("b1");
    }

    @Test
    void noBindGoesOnUntilEveryMemberHasComeAndARivalHoldsNothing() {
        List<Pod> first = gang("first", 3, 3, "12", 0, _ -> {});
        List<Pod> second = gang("second", 3, 3, "12", 0, _ -> {});
        offer(Stream.concat(first.stream(), second.stream()).toList());

        assertThat(cluster.nominated).containsOnlyKeys("first-0", "first-1", "first-2");
        assertThat(turn(second.getFirst())).asString().contains("needs 3 pods at once, and room was found for 1");
        var verdicts = first.stream().limit(2).map(this::bind).toList();
        assertThat(verdicts).noneMatch(CompletableFuture::isDone);
        assertThat(bind(first.getLast())).isCompletedWithValue(Optional.empty());
        assertThat(verdicts).allMatch(CompletableFuture::isDone);
    }

    @Test
    void anIncompleteGangReservesNothing() {
        List<Pod> members = gang("g", 3, 2, "12", 0, _ -> {});
        offer(members);

        assertThat(turn(members.getFirst())).asString().contains("needs 3 pods, and 1 more must be created");
        assertThat(cluster.cache.holds().count()).isZero();
    }

    @Test
    void aMemberThatKubeSchedulerTurnsAwayStopsTheOthersBinds() {
        List<Pod> members = gang("g", 2, 2, "12", 0, _ -> {});
        offer(members);
        var waiting = bind(members.getFirst());

        cluster.now = cluster.now.plusSeconds(11);
        gangs.advance(cluster.now);

        assertThat(waiting.getNow(Optional.empty())).get().asString().contains("did not come to bind default/g-1");
        assertThat(cluster.cache.holds().count()).isZero();
    }

    @Test
    void aSmallMemberDoesNotTakeTheOnlyNodeOfferedToAnother() {
        Pod anywhere = member("g", 0, 2, "16 + 16", 0, _ -> {});
        Pod choosy = member("g", 1, 2, "4", 0, _ -> {});
        gangs.filter(cluster.applicant(choosy), GangLabel.of(choosy.getMetadata()), List.of("a1"), cluster.now);
        offer(List.of(anywhere));

        assertThat(cluster.nominated).isEqualTo(Map.of("g-0", "b1", "g-1", "a1"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"anti-affinity", "port", "spread"})
    void theMembersOwnRulesKeepThemApart(String rule) {
        var selector = new LabelSelector(List.of(), Map.of(GangLabel.NAME, "g"));
        Consumer<PodSpec> apart = spec -> {
            switch (rule) {
                case "port" ->
                    spec.getContainers().getFirst().setPorts(List.of(new ContainerPort(80, null, 80, null, null)));
                case "spread" ->
                    spec.setTopologySpreadConstraints(List.of(new TopologySpreadConstraintBuilder()
                            .withMaxSkew(1)
                            .withTopologyKey(HOSTNAME)
                            .withWhenUnsatisfiable("DoNotSchedule")
                            .withLabelSelector(selector)
                            .build()));
                default ->
                    spec.setAffinity(new AffinityBuilder()
                            .withNewPodAntiAffinity()
                            .addNewRequiredDuringSchedulingIgnoredDuringExecution()
                            .withTopologyKey(HOSTNAME)
                            .withLabelSelector(selector)
                            .endRequiredDuringSchedulingIgnoredDuringExecution()
                            .endPodAntiAffinity()
                            .build());
            }
        };
        List<Pod> members = gang("g", 2, 2, "2", 0, apart);
        offer(members);

        assertThat(members.stream().map(this::turn))
                .containsExactlyInAnyOrder(new Gangs.Turn.Goes("a1"), new Gangs.Turn.Goes("b1"));
    }

    @Test
    void membersThatMustShareARackGoToOneThatHoldsThemAll() {
        cluster.node("b2");
        offer(gang(
                "g",
                3,
                3,
                "12",
                0,
                spec -> spec.setAffinity(new AffinityBuilder()
                        .withNewPodAffinity()
                        .addNewRequiredDuringSchedulingIgnoredDuringExecution()
                        .withTopologyKey("rack")
                        .withLabelSelector(new LabelSelector(List.of(), Map.of(GangLabel.NAME, "g")))
                        .endRequiredDuringSchedulingIgnoredDuringExecution()
                        .endPodAffinity()
                        .build())));

        assertThat(cluster.nominated.values()).hasSize(3).allMatch(node -> node.startsWith("b"));
    }

    @Test
    void aGangPreemptsAllThatItNeedsOrNobody() {
        cluster.run("a1", "low-0", "12", 0);
        cluster.run("a1", "low-1", "12", 0);
        cluster.run("b1", "high", "12", 9);

        List<Pod> tooMany = gang("too-many", 4, 4, "12", 5, _ -> {});
        offer(tooMany);
        assertThat(cluster.evicted).isEmpty();
        assertThat(turn(tooMany.getFirst()))
                .asString()
                .contains("no victims of lower priority would make room for all 4");

        List<Pod> members = gang("g", 3, 3, "12", 5, _ -> {});
        offer(members);
        assertThat(cluster.evicted).containsExactlyInAnyOrder("low-0", "low-1");
        cluster.end("low-0");
        gangs.advance(cluster.now);
        assertThat(members.stream().map(this::turn)).allMatch(Gangs.Turn.Waits.class::isInstance);
        cluster.end("low-1");
        gangs.advance(cluster.now);
        assertThat(members.stream().map(this::turn)).allMatch(Gangs.Turn.Goes.class::isInstance);
    }

    @Test
    void aGangThatPreemptsGetsOneEventThatNamesTheVictims() {
        cluster.run("a1", "low", "12", 0);
        cluster.run("b1", "high", "16 + 16", 9);

        offer(gang("g", 2, 2, "12", 5, _ -> {}));

        assertThat(cluster.events)
                .singleElement()
                .asString()
                .startsWith("Preempting: Its gang default/g does not fit")
                .contains("the preempted default/low");
    }

    @Test
    void noMemberIsToldThatItWaitsForItself() {
        List<Pod> members = gang("g", 2, 2, "20", 0, _ -> {});
        offer(members);

        assertThat(turn(members.getFirst()))
                .asString()
                .contains("its gang default/g cannot start without its member default/g-0, which fits no node");
    }

    @Test
    void aGangThatKubeSchedulerNeverBindsPreemptsThreeTimesAtMost() {
        cluster.run("b1", "high", "16 + 16", 9);
        List<Pod> members = gang("g", 2, 2, "12", 5, _ -> {});
        for (int round = 0; round < 5; round++) {
            if (cluster.evicted.size() == round) {
                cluster.run("a1", "low-" + round, "12", 0);
            }
            offer(members);
            offer(members);
            if (cluster.evicted.size() > round) {
                cluster.end(cluster.evicted.getLast());
            }
            gangs.advance(cluster.now);
            after(11);
            after(5);
        }

        assertThat(cluster.evicted).hasSize(3);
        assertThat(cluster.wasted).containsExactly("GangNotBound", "GangNotBound", "GangNotBound");
        assertThat(turn(members.getFirst())).asString().contains("no more after 3 tries");
    }

    @Test
    void aGangWaitsWhileKubeSchedulerCountsARivalOnTopOfItsVictims() {
        cluster.run("a1", "low-0", "12", 0);
        cluster.run("a1", "low-1", "12", 0);
        cluster.run("b1", "low-2", "12", 0);
        cluster.run("b1", "low-3", "12", 1);
        List<Pod> members = gang("g", 3, 3, "12", 5, _ -> {});
        offer(members);
        PodInfo rival = cluster.cache.facts(cluster.create("rival", "12", 5, _ -> {}));
        cluster.cache.holds().put(Reservation.yielding(rival, "b1", Set.of("low-3"), Instant.MAX));

        List.of("low-0", "low-1", "low-2").forEach(cluster::end);
        gangs.advance(cluster.now);
        assertThat(members.stream().map(this::turn)).allMatch(Gangs.Turn.Waits.class::isInstance);

        cluster.end("low-3");
        gangs.advance(cluster.now);
        assertThat(members.stream().map(this::turn)).allMatch(Gangs.Turn.Goes.class::isInstance);
    }

    @Test
    void oldOffersAreAskedForAgainBeforeAnyoneIsEvicted() {
        cluster.run("a1", "high", "16 + 16", 9);
        cluster.run("b1", "also-high", "16 + 16", 9);
        List<Pod> members = gang("g", 2, 2, "12", 5, _ -> {});
        offer(members);
        after(60);
        cluster.end("high");
        cluster.run("a1", "low", "12", 0);
        cluster.requeued.clear();

        after(1);
        assertThat(cluster.evicted).isEmpty();
        assertThat(cluster.requeued).contains("g-0", "g-1");

        offer(members);
        assertThat(cluster.evicted).containsExactly("low");
    }

    @Test
    void aGangWaitsForAReportAgainAfterASearchThatHadNobodyToPreempt() {
        cluster.run("a1", "high", "16 + 16", 9);
        cluster.run("b1", "also-high", "14 + 14", 9);
        PodInfo inFlight = cluster.node("b1").bind("in-flight", "2");
        List<Pod> members = gang("g", 2, 2, "12", 5, _ -> {});
        offer(members);
        cluster.node("b1").delete(inFlight);
        after(1);

        cluster.end("high");
        cluster.run("a1", "low", "12", 0);
        cluster.node("b1").bind("next-in-flight", "2");
        after(2);
        assertThat(cluster.evicted).isEmpty();

        cluster.end("next-in-flight");
        after(1);
        assertThat(cluster.evicted).containsExactly("low");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aGangWaitsForAReportAgainAfterItLackedAMemberOrAnOffer(boolean replacedAtOnce) {
        cluster.run("a1", "low", "12", 0);
        cluster.run("b1", "high", "14 + 14", 9);
        cluster.node("b1").bind("in-flight", "2");
        offer(gang("g", 2, 2, "12", 5, _ -> {}));
        cluster.cache.removePod(TestPods.name("g-1"));
        if (replacedAtOnce) {
            member("g", 2, 2, "12", 5, _ -> {});
        }
        after(3);

        offer(List.of(member("g", 2, 2, "12", 5, _ -> {})));
        assertThat(cluster.evicted).isEmpty();

        cluster.end("in-flight");
        after(1);
        assertThat(cluster.evicted).containsExactly("low");
    }

    @Test
    void aNewLeaderKeepsTheRoomOfMembersThatKubeSchedulerHasNotTriedYet() {
        List<Pod> members = gang("g", 2, 2, "12", 5, _ -> {});
        members.forEach(member -> cluster.nominate(cluster.cache.facts(member), "a1"));

        offer(members.subList(0, 1));
        after(5);
        assertThat(cluster.nominated).containsOnlyKeys("g-0", "g-1");

        after(6);
        assertThat(cluster.nominated).isEmpty();
    }

    @Test
    void aGangWhoseOffersKeepChangingHoldsUpNoOther() {
        Pod restless = gang("stuck", 2, 2, "12", 9, _ -> {}).getFirst();
        List<Pod> members = gang("g", 2, 2, "12", 0, _ -> {});
        for (int i = 0; i < 30; i++) {
            gangs.filter(
                    cluster.applicant(restless),
                    GangLabel.of(restless.getMetadata()),
                    List.of(i % 2 == 0 ? "a1" : "b1"),
                    cluster.now);
            offer(members);
        }

        assertThat(cluster.nominated).containsOnlyKeys("g-0", "g-1");
    }

    @Test
    void aLargeMemberPreemptsElsewhereToLeaveAnotherItsOnlyNode() {
        cluster.run("b1", "low", "12", 0);
        Pod large = member("g", 0, 2, "16 + 16", 5, _ -> {});
        Pod choosy = member("g", 1, 2, "4", 5, _ -> {});
        gangs.filter(cluster.applicant(choosy), GangLabel.of(choosy.getMetadata()), List.of("a1"), cluster.now);
        offer(List.of(large));

        assertThat(cluster.evicted).containsExactly("low");
        assertThat(cluster.nominated).isEqualTo(Map.of("g-0", "b1", "g-1", "a1"));
    }

    @Test
    void theReplacementOfOneMemberIsPlacedAlone() {
        List<Pod> members = gang("g", 3, 3, "12", 0, _ -> {});
        cluster.run("a1", "g-0", "12", 0);
        cluster.run("a1", "g-1", "12", 0);

        assertThat(turn(members.getLast())).isEqualTo(new Gangs.Turn.Alone());
    }

    @ParameterizedTest
    @CsvSource({
        "0, from 1 to 1024",
        "1025, from 1 to 1024",
        "two, from 1 to 1024",
        "99999999999999, from 1 to 1024",
        "5, gives it 2"
    })
    void aBadSizeIsNamedAndHoldsUpNoOtherMember(String size, String reason) {
        List<Pod> members = new ArrayList<>(gang("g", 2, 2, "2", 0, _ -> {}));
        members.add(cluster.create("odd", "2", 0, _ -> {}, GangLabel.NAME + "=g", GangLabel.SIZE + "=" + size));
        offer(members);

        assertThat(turn(members.getLast())).asString().contains(reason);
        assertThat(cluster.nominated).containsOnlyKeys("g-0", "g-1");
    }

    @Test
    void aNativeGroupIsNotPromisedOneZoneTwice() {
        var groups = new NativeGroups(cluster.cache, cluster.evaluator, cluster);

        List<Optional<String>> nodes = IntStream.range(0, 5)
                .mapToObj(i -> groups.hold(
                        cluster.cache.facts(cluster.create("m" + i, "10", 0, _ -> {})),
                        TestPods.name("g"),
                        List.of("a1", "b1"),
                        cluster.now))
                .toList();

        assertThat(nodes.stream().flatMap(Optional::stream)).containsExactlyInAnyOrder("a1", "a1", "b1", "b1");
        assertThat(cluster.cache.holds().count())
                .as("once the group has failed")
                .isZero();
    }

    private List<Pod> gang(String name, int size, int created, String shape, int priority, Consumer<PodSpec> edit) {
        return IntStream.range(0, created)
                .mapToObj(i -> member(name, i, size, shape, priority, edit))
                .toList();
    }

    private Pod member(String gang, int number, int size, String shape, int priority, Consumer<PodSpec> edit) {
        return cluster.create(
                gang + "-" + number, shape, priority, edit, GangLabel.NAME + "=" + gang, GangLabel.SIZE + "=" + size);
    }

    private void offer(List<Pod> members) {
        members.forEach(this::turn);
        cluster.now = cluster.now.plusMillis(50);
        gangs.advance(cluster.now);
    }

    private void after(int seconds) {
        cluster.now = cluster.now.plusSeconds(seconds);
        gangs.advance(cluster.now);
    }

    private Gangs.Turn turn(Pod member) {
        return gangs.filter(
                cluster.applicant(member),
                GangLabel.of(member.getMetadata()),
                List.copyOf(cluster.nodes.keySet()),
                cluster.now);
    }

    private CompletableFuture<Optional<String>> bind(Pod member) {
        assertThat(turn(member)).isInstanceOf(Gangs.Turn.Goes.class);
        String name = member.getMetadata().getName();
        return gangs.awaitTheOthers(TestPods.name(name), name, cluster.now);
    }
}
