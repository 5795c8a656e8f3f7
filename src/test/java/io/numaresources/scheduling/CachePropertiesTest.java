package io.numaresources.scheduling;

import static io.numaresources.scheduling.TestPods.START;
import static org.assertj.core.api.Assertions.assertThat;

import io.numaresources.api.ExtenderSettings.Strategy;
import io.numaresources.k8s.PodName;
import io.numaresources.kubelet.Admission;
import io.numaresources.kubelet.Verdict;
import io.numaresources.kubelet.pod.ContainerDemand;
import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.kubelet.pod.PodInfo.Stage;
import io.numaresources.model.machine.KubeletPolicy.Alignment;
import io.numaresources.model.machine.KubeletPolicy.Scope;
import io.numaresources.model.machine.Machine;
import io.numaresources.model.report.ParsedTopology;
import io.numaresources.model.report.Report;
import io.numaresources.scheduling.cache.SchedulerCache;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.Consumer;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

class CachePropertiesTest {
    private static final List<String> SHAPES = List.of(
            "2",
            "3",
            "4",
            "6",
            "10",
            "4 + 4",
            "6 init + 2",
            "1 init + 2",
            "2 sidecar + 4",
            "2 memory=40Gi",
            "2 init memory=30Gi + 2",
            "2 " + Machines.GPU + "=3",
            "2 burstable");

    private static final List<PodInfo> EVERY_SHAPE =
            SHAPES.stream().map(shape -> TestPods.pending("p", shape)).toList();

    /** Pods arrive in any order, leave at any time after they are deleted, and reports come when they please. */
    @Property(tries = 120, seed = "1", shrinking = ShrinkingMode.OFF)
    void noBoundPodIsRejectedAndOnceAllIsReportedNoPodThatFitsWaits(@ForAll long seed) {
        var random = new Random(seed);
        TestNode node = TestNode.of(machine(random));
        var inFlight = new ArrayList<PodInfo>();
        var running = new ArrayList<PodInfo>();
        var leaving = new ArrayList<PodInfo>();
        for (int step = 0; step < 60; step++) {
            int action = random.nextInt(10);
            String shape = pick(SHAPES, random);
            if (action < 4 && node.fits(shape)) {
                inFlight.add(node.bind("p" + step, shape));
            } else if (action < 6 && !inFlight.isEmpty()) {
                running.add(admit(node, take(inFlight, random)));
            } else if (action == 6 && !running.isEmpty() && inFlight.isEmpty()) {
                // A deletion after a bind is beyond any scheduler's sight.
                PodInfo pod = take(running, random);
                leaving.add(node.show(TestPods.terminating(pod)));
            } else if (action == 7 && !leaving.isEmpty()) {
                node.delete(take(leaving, random));
            } else if (action == 8) {
                node.report();
            }
        }
        inFlight.forEach(pod -> admit(node, pod));
        leaving.forEach(node::delete);
        node.report();

        boolean exact = ((Report) node.report())
                .pods().stream().allMatch(pod -> pod.unlisted() != null || !hasInit(node, pod.name()));
        for (String shape : SHAPES) {
            var demand = TestPods.pending("p", shape).demand();
            boolean admitted = Admission.admit(node.kubelet.state(), demand) instanceof Verdict.Admitted;
            if (node.fits(shape)) {
                assertThat(admitted).as("the kubelet admits %s", shape).isTrue();
            } else if (exact && admitted) {
                assertThat(((FilterResult.Waits) node.fit(shape)).reason())
                        .as(shape)
                        .isEqualTo("NODE_FULL");
            }
        }
    }

    @Property(tries = 60, seed = "3", shrinking = ShrinkingMode.OFF)
    void rememberedScoresAndGlancesEqualTheFullVerdictAfterEveryEvent(@ForAll long seed, @ForAll Strategy strategy) {
        var random = new Random(seed);
        var cache = new SchedulerCache(TestPods.NAMESPACE);
        var evaluator = new NodeEvaluator(cache, TestNode.settings(strategy, random.nextBoolean()));
        List<Deque<Event>> queues = new ArrayList<>();
        history(random).forEach(watch -> queues.add(new ArrayDeque<>(watch)));
        // The node and its group come first, and each report soon after its pods, so that the node is often quiet.
        queues.removeLast().forEach(event -> event.apply().accept(cache));
        queues.removeLast().forEach(event -> event.apply().accept(cache));
        while (!queues.isEmpty()) {
            queues.get(random.nextInt(4) == 0 ? queues.size() - 1 : 0)
                    .pop()
                    .apply()
                    .accept(cache);
            queues.removeIf(Deque::isEmpty);
            Instant now = START.plusSeconds(random.nextInt(20));
            for (PodInfo pod : EVERY_SHAPE) {
                assertThat(evaluator.scores(pod, List.of("n", "absent"), now))
                        .containsExactly(evaluator.score(pod, "n", now), NodeEvaluator.WAITS);
            }
        }
    }

    @Property(tries = 60, seed = "2", shrinking = ShrinkingMode.OFF)
    void anyOrderOfEventsWithARestartAnywhereGivesTheSameCache(@ForAll long seed) {
        var random = new Random(seed);
        List<List<Event>> watches = history(random);
        var steady = new SchedulerCache(TestPods.NAMESPACE);
        watches.forEach(watch -> watch.forEach(event -> event.apply().accept(steady)));

        var restarted = new SchedulerCache(TestPods.NAMESPACE);
        List<Deque<Event>> queues = new ArrayList<>();
        watches.forEach(watch -> queues.add(new ArrayDeque<>(watch)));
        Map<Object, Event> stored = new HashMap<>();
        while (!queues.isEmpty()) {
            Deque<Event> queue = pick(queues, random);
            Event event = queue.pop();
            stored.put(event.object(), event);
            event.apply().accept(restarted);
            queues.removeIf(Deque::isEmpty);
            if (random.nextInt(15) == 0) {
                // A restart lists only what exists, in no particular order.
                restarted = new SchedulerCache(TestPods.NAMESPACE);
                var listed = new ArrayList<>(stored.values());
                Collections.shuffle(listed, random);
                for (Event object : listed) {
                    object.apply().accept(restarted);
                }
            }
            verdicts(restarted);
        }

        assertThat(restarted.node("n").orElseThrow().inputs())
                .isEqualTo(steady.node("n").orElseThrow().inputs());
        assertThat(verdicts(restarted)).isEqualTo(verdicts(steady));
    }

    /** The latest event for an object is what a list would show of it. */
    private record Event(Object object, Consumer<SchedulerCache> apply) {}

    /** One list of events for each watch, which keeps its own order. */
    private static List<List<Event>> history(Random random) {
        TestNode source = TestNode.of(machine(random));
        var pods = new ArrayList<>(List.of(put(TestNode.exporter("n"))));
        var reports = new ArrayList<Event>();
        var live = new HashMap<Integer, PodInfo>();
        for (int step = 0; step < 25; step++) {
            int slot = random.nextInt(6);
            PodInfo present = live.remove(slot);
            String shape = pick(SHAPES, random);
            if (present != null) {
                source.delete(present);
                pods.add(put(TestPods.terminating(present)));
                pods.add(put(TestPods.at(Stage.FINISHED, present)));
                pods.add(new Event(present.name(), cache -> cache.removePod(present.name())));
            } else if (source.fits(shape)) {
                PodInfo pod = source.run("p" + slot + "~" + step, shape);
                live.put(slot, pod);
                pods.addAll(
                        List.of(put(TestPods.pending(pod.uid(), shape)), put(TestPods.at(Stage.BOUND, pod)), put(pod)));
            }
            if (step < 22) {
                ParsedTopology reading = source.report();
                reports.add(new Event("report", cache -> cache.putTopology("n", reading)));
            }
        }
        List<Event> nodes = List.of(
                new Event("node", cache -> cache.putNode(TestNode.facts("n", "old boot"))),
                new Event("node", cache -> cache.removeNode("n")),
                new Event("node", cache -> cache.putNode(TestNode.facts("n", "boot"))));
        List<Event> groups =
                List.of(new Event("group", cache -> cache.putGroup("all", Optional.of(TestNode.EVERY_NODE))));
        return List.of(pods, reports, nodes, groups);
    }

    private static Event put(PodInfo pod) {
        return new Event(pod.name(), cache -> cache.putPod(pod));
    }

    private static List<String> verdicts(SchedulerCache cache) {
        return EVERY_SHAPE.stream()
                .limit(4)
                .map(pod -> cache.node("n")
                        .map(node -> TestNode.describe(node.fit(pod, START)))
                        .orElse("no node"))
                .toList();
    }

    private static PodInfo admit(TestNode node, PodInfo pod) {
        assertThat(node.kubelet.admit(pod))
                .as(
                        "%s is admitted under %s",
                        pod.demand(), node.kubelet.machine().policy())
                .isTrue();
        node.kubelet.start(pod.name());
        return node.show(TestPods.at(Stage.STARTED, pod));
    }

    private static boolean hasInit(TestNode node, PodName name) {
        return node.cache.pod(name).orElseThrow().demand().containers().stream()
                .anyMatch(container -> container.kind() == ContainerDemand.Kind.INIT);
    }

    private static Machine machine(Random random) {
        return Machines.of(
                pick(List.of(Alignment.SINGLE_NUMA_NODE, Alignment.RESTRICTED, Alignment.BEST_EFFORT), random),
                pick(List.of(Scope.values()), random),
                random.nextInt(4) == 0 ? Map.of("full-pcpus-only", "true") : Map.of());
    }

    private static <T> T pick(List<T> items, Random random) {
        return items.get(random.nextInt(items.size()));
    }

    private static <T> T take(List<T> items, Random random) {
        return items.remove(random.nextInt(items.size()));
    }
}
