package io.numaresources.whatif;

import io.numaresources.api.ExtenderSettings;
import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.scheduling.planning.Applicant;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * One play of a trace on a cluster, whose own pods stay throughout. At one instant pods end first, and then waiting pods are
 * tried, the oldest first.
 */
public final class Simulation {
    private record Running(double end, int number, PodInfo pod) {}

    private final ClusterFacts facts;
    private final Sandbox cluster;
    private final ExtenderSettings.Strategy strategy;
    private final List<TracePod> trace;
    private final Runnable onPodDone;
    private final SimulationResult.Bind[] binds;
    private final double[] waits;
    private final Usage usage;
    private final PriorityQueue<Running> running =
            new PriorityQueue<>(Comparator.comparingDouble(Running::end).thenComparingInt(Running::number));

    /** Like pods wait in one queue, as none fits where the first does not. */
    private final IdentityHashMap<Applicant, ArrayDeque<Integer>> queues = new IdentityHashMap<>();

    private final TreeSet<Integer> firstInQueue = new TreeSet<>();

    /** By the extended resources that a pod asks for, which is all that rules nodes out for a trace's pods. */
    private final Map<Set<String>, List<String>> offers = new HashMap<>();

    private double now;

    /** Like pods of the trace must share one template. */
    public Simulation(
            ClusterFacts facts,
            ExtenderSettings.Strategy strategy,
            List<TracePod> trace,
            List<String> resources,
            Runnable onPodDone) {
        this.facts = facts;
        this.strategy = strategy;
        this.trace = trace.stream()
                .sorted(Comparator.comparingDouble(TracePod::arrival))
                .toList();
        this.onPodDone = onPodDone;
        cluster = new Sandbox(facts.cache(), facts.settings().with(strategy), facts.now());
        binds = new SimulationResult.Bind[trace.size()];
        waits = new double[trace.size()];
        trace.forEach(this::offerTo);
        usage = new Usage(
                cluster,
                resources,
                offers.values().stream().flatMap(List::stream).collect(Collectors.toCollection(TreeSet::new)));
    }

    public SimulationResult play() {
        int next = 0;
        now = trace.getFirst().arrival();
        while (next < trace.size() || (!firstInQueue.isEmpty() && !running.isEmpty())) {
            double then = Math.min(
                    next < trace.size() ? trace.get(next).arrival() : Double.MAX_VALUE,
                    running.isEmpty() ? Double.MAX_VALUE : running.element().end());
            usage.pass(next < trace.size() ? then - now : 0);
            now = then;
            retry(endPods());
            for (; next < trace.size() && trace.get(next).arrival() == now; next++) {
                arrive(next);
            }
        }
        return result();
    }

    private List<String> endPods() {
        var freed = new TreeSet<String>();
        while (!running.isEmpty() && running.element().end() == now) {
            PodInfo pod = running.remove().pod();
            var _ = cluster.lift(pod);
            freed.add(pod.node());
        }
        freed.forEach(usage::update);
        return List.copyOf(freed);
    }

    private void retry(List<String> freed) {
        for (Integer number = freed.isEmpty() ? null : firstInQueue.ceiling(0);
                number != null;
                number = firstInQueue.higher(number)) {
            TracePod pod = trace.get(number);
            List<String> offer = offerTo(pod);
            if (bind(
                    number,
                    freed.stream()
                            .filter(node -> Collections.binarySearch(offer, node) >= 0)
                            .toList())) {
                ArrayDeque<Integer> queue = Objects.requireNonNull(queues.get(pod.template()));
                firstInQueue.remove(queue.remove());
                if (queue.isEmpty()) {
                    queues.remove(pod.template());
                } else {
                    firstInQueue.add(queue.element());
                }
            }
        }
    }

    private void arrive(int number) {
        TracePod pod = trace.get(number);
        if (!queues.containsKey(pod.template())) {
            cluster.cache.putPod(pending(pod, Set.of()));
            if (bind(number, offerTo(pod))) {
                return;
            }
            firstInQueue.add(number);
        }
        queues.computeIfAbsent(pod.template(), _ -> new ArrayDeque<>()).add(number);
        cluster.cache.putPod(pending(pod, Set.of(PodInfo.Trait.UNSCHEDULABLE)));
    }

    private boolean bind(int number, List<String> nodes) {
        TracePod pod = trace.get(number);
        String node =
                cluster.evaluator.best(pod.template().pod(), nodes, cluster.now).orElse(null);
        if (node == null) {
            return false;
        }
        PodInfo started = cluster.start(pending(pod, Set.of()), node);
        usage.update(node);
        running.add(new Running(now + pod.duration(), number, started));
        waits[number] = now - pod.arrival();
        Number time = now == Math.rint(now) ? (Number) (long) now : (Number) now;
        binds[number] = new SimulationResult.Bind(
                pod.name(),
                node,
                time,
                cluster.zonesOf(started).stream().boxed().toList());
        onPodDone.run();
        return true;
    }

    private static PodInfo pending(TracePod pod, Set<PodInfo.Trait> traits) {
        return pod.template().pod().another(pod.name(), traits);
    }

    private List<String> offerTo(TracePod pod) {
        return offers.computeIfAbsent(
                pod.template().pod().demand().whole().extended().keySet(), _ -> facts.nodesFor(pod.template()));
    }

    private SimulationResult result() {
        int[] bound =
                IntStream.range(0, binds.length).filter(i -> binds[i] != null).toArray();
        IntToDoubleFunction size =
                i -> usage.sizeOf(trace.get(i).template().pod().demand());
        double sizes = IntStream.of(bound).mapToDouble(size).sum();
        return new SimulationResult(
                strategy,
                IntStream.of(bound).mapToDouble(i -> waits[i]).average().orElse(0),
                sizes == 0
                        ? 0
                        : IntStream.of(bound)
                                        .mapToDouble(i -> waits[i] * size.applyAsDouble(i))
                                        .sum()
                                / sizes,
                Arrays.stream(waits).max().orElse(0),
                Arrays.stream(waits).filter(wait -> wait > 0).count(),
                binds.length - bound.length,
                usage.used(),
                usage.stranded(),
                IntStream.range(0, binds.length)
                        .mapToObj(i -> Objects.requireNonNullElseGet(
                                binds[i],
                                () -> new SimulationResult.Bind(trace.get(i).name(), null, null, null)))
                        .toList());
    }
}
