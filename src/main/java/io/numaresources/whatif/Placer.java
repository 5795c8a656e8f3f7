package io.numaresources.whatif;

import io.numaresources.k8s.NodeSummary;
import io.numaresources.k8s.PodName;
import io.numaresources.k8s.Quantities;
import io.numaresources.kubelet.NodeResourcesFit;
import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.model.report.ParsedTopology;
import io.numaresources.scheduling.FilterMessages;
import io.numaresources.scheduling.FilterResult;
import io.numaresources.scheduling.cache.NodeInfo;
import io.numaresources.scheduling.planning.Applicant;
import io.numaresources.scheduling.planning.PodConstraints;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A {@link Sandbox} with kube-scheduler's own filters before it, so that whole pods can be placed. It is for one thread. */
public final class Placer {
    /** The pods that the orders after the first may place between them. */
    private static final int MOST_REPLAYED = 4_000;

    private static final int MOST_ORDERS = 12;

    /** A pod's place, or why it has none. */
    public record Outcome(
            Applicant pod,
            @Nullable PodInfo running,
            @Nullable String reason) {}

    final Sandbox sandbox;
    private final ClusterFacts facts;
    private final List<NodeSummary> nodes;
    private final Map<List<Object>, List<String>> offers = new HashMap<>();
    private final Map<PodName, Applicant> withRules = new HashMap<>();
    private @Nullable OtherPods others;

    public Placer(ClusterFacts facts) {
        this.facts = facts;
        sandbox = new Sandbox(facts.cache(), facts.settings(), facts.now());
        nodes = sandbox.cache.nodes();
        facts.pods().values().stream()
                .filter(OtherPods::hasRules)
                .forEach(pod -> withRules.put(pod.pod().name(), pod));
    }

    /** The pods of the node that a drain would evict and whose rules are known, as they would be created anew. */
    List<Applicant> movable(String node) {
        return sandbox.cache.snapshot(node).pods().stream()
                .filter(PodInfo::isMovable)
                .flatMap(pod -> Stream.ofNullable(facts.pods().get(pod.name())))
                .map(pod -> pod.another(pod.pod().name().name()))
                .toList();
    }

    Sandbox.Lifted lift(PodName name) {
        others = null;
        return sandbox.lift(sandbox.cache.pod(name).orElseThrow());
    }

    void restore(Sandbox.Lifted pod) {
        others = null;
        sandbox.restore(pod);
    }

    void undo(List<Outcome> placed) {
        placed.reversed().stream().filter(outcome -> outcome.running() != null).forEach(outcome -> {
            var _ = lift(outcome.pod().pod().name());
        });
    }

    /** The nodes that the pod's rules about nodes allow, by name. */
    List<String> offer(Applicant pod) {
        PodConstraints rules = pod.constraints();
        List<Object> key = List.of(
                rules,
                rules.claims().isEmpty() ? "" : pod.pod().name().namespace(),
                pod.pod().demand().whole().extended().keySet());
        return offers.computeIfAbsent(
                key,
                _ -> nodes.stream()
                        .filter(node -> facts.nodeRules().objection(pod, node).isEmpty())
                        .map(NodeSummary::name)
                        .toList());
    }

    /** Runs the pod on the one of these nodes of its {@link #offer} that its scheduler would pick. */
    Optional<PodInfo> place(Applicant pod, List<String> among) {
        OtherPods rules = othersFor(pod);
        Function<String, Optional<String>> objections = rules.objections();
        List<String> open =
                among.stream().filter(node -> objections.apply(node).isEmpty()).toList();
        boolean ours = sandbox.evaluator.schedulerNames().contains(pod.pod().scheduler());
        Optional<String> chosen = open.stream()
                .filter(node -> !ours && goesByTotals(pod.pod(), node) && freeShare(pod.pod(), node) >= 0)
                .max(Comparator.comparingDouble(node -> freeShare(pod.pod(), node)))
                .or(() -> sandbox.evaluator.best(pod.pod(), open, sandbox.now));
        return chosen.map(node -> {
            rules.add(pod, node);
            if (OtherPods.hasRules(pod)) {
                withRules.put(pod.pod().name(), pod);
            }
            return sandbox.start(pod.pod(), node);
        });
    }

    /** Another scheduler minds neither zones nor reports, and need not unless the node would align the pod. */
    private boolean goesByTotals(PodInfo pod, String node) {
        return !pod.demand().needsAlignment() || sandbox.cache.reading(node) instanceof ParsedTopology.Missing;
    }

    /** Of the node's CPUs, by which the default scheduler spreads. Negative if the pod does not fit. */
    private double freeShare(PodInfo pod, String name) {
        NodeInfo node = sandbox.cache.node(name).orElseThrow();
        Map<String, Long> allocatable = node.inputs().node().allocatable();
        Map<String, Long> left = NodeResourcesFit.left(allocatable, node.requested());
        return NodeResourcesFit.fits(left, pod.demand())
                ? left.getOrDefault(Quantities.CPU, 0L) / (1.0 + allocatable.getOrDefault(Quantities.CPU, 0L))
                : -1;
    }

    private OtherPods othersFor(Applicant pod) {
        if (others == null || !others.appliesTo(pod)) {
            others = new OtherPods(sandbox.cache, pod, withRules.values());
        }
        return others;
    }

    /**
     * Places the pods together, the largest first. Controllers create pods in no set order, so unlike pods are tried in
     * other orders too. If one of those leaves a pod out, that is the result.
     */
    List<Outcome> placeAll(List<Applicant> pods, Predicate<String> allowed, boolean withReasons) {
        List<Applicant> order = pods.stream().sorted(Applicant.LARGEST_FIRST).toList();
        List<Outcome> first = placeInOrder(order, allowed, withReasons ? "" : null);
        int otherOrders = pods.stream()
                                .map(pod -> List.of(pod.pod().demand(), pod.constraints()))
                                .distinct()
                                .count()
                        < 2
                ? 0
                : Math.clamp(MOST_REPLAYED / pods.size(), 1, withReasons ? MOST_ORDERS : 1);
        if (otherOrders == 0 || !allPlaced(first)) {
            return first;
        }
        undo(first);
        var shuffled = new ArrayList<>(order.reversed());
        var random = new Random(1);
        for (int i = 0; i < otherOrders; i++, Collections.shuffle(shuffled, random)) {
            List<Outcome> other = placeInOrder(
                    shuffled,
                    allowed,
                    withReasons ? "all fit if the largest start first, but in another order " : null);
            if (!allPlaced(other)) {
                return other;
            }
            undo(other);
        }
        return placeInOrder(order, allowed, withReasons ? "" : null);
    }

    static boolean allPlaced(List<Outcome> outcomes) {
        return outcomes.stream().allMatch(outcome -> outcome.running() != null);
    }

    /** A pod that waits is tried again once others run, as its affinity or spread may need them. With no preface there are no reasons. */
    private List<Outcome> placeInOrder(List<Applicant> pods, Predicate<String> allowed, @Nullable String preface) {
        var outcomes = new ArrayList<Outcome>();
        var among = new IdentityHashMap<List<String>, List<String>>();
        List<Applicant> left = pods;
        for (int before = -1; before != left.size(); ) {
            before = left.size();
            var waiting = new ArrayList<Applicant>();
            for (Applicant pod : left) {
                Optional<PodInfo> running = !waiting.isEmpty() && isLike(waiting.getLast(), pod)
                        ? Optional.empty()
                        : place(
                                pod,
                                among.computeIfAbsent(
                                        offer(pod),
                                        offer -> offer.stream().filter(allowed).toList()));
                running.ifPresentOrElse(
                        started -> outcomes.add(new Outcome(pod, started, null)), () -> waiting.add(pod));
            }
            left = waiting;
        }
        var reasons = new HashMap<List<Object>, String>();
        for (Applicant pod : left) {
            outcomes.add(new Outcome(
                    pod,
                    null,
                    preface == null
                            ? null
                            : reasons.computeIfAbsent(kindOf(pod), _ -> preface + whyNot(pod, allowed))));
        }
        return outcomes;
    }

    private static boolean isLike(Applicant one, Applicant other) {
        return kindOf(one).equals(kindOf(other));
    }

    private static List<Object> kindOf(Applicant pod) {
        return List.of(
                pod.pod().demand(),
                pod.constraints(),
                pod.pod().metadata(),
                pod.pod().scheduler(),
                pod.pod().name().namespace());
    }

    /** What runs out for a pod that fits none of these nodes: the commonest causes, and the numbers of the closest node. */
    String whyNot(Applicant pod, Predicate<String> allowed) {
        Function<String, Optional<String>> objections = othersFor(pod).objections();
        var waits = new HashMap<String, FilterResult.Waits>();
        List<NodeSummary> open =
                nodes.stream().filter(node -> allowed.test(node.name())).toList();
        var offered = new HashSet<>(offer(pod));
        boolean anyOffered = open.stream().anyMatch(node -> offered.contains(node.name()));
        for (NodeSummary node : open) {
            if (offered.contains(node.name()) || !anyOffered) {
                Optional<String> rule = anyOffered
                        ? objections.apply(node.name())
                        : facts.nodeRules().objection(pod, node);
                if (rule.isPresent()) {
                    waits.put(node.name(), FilterResult.Waits.everywhere(rule.get(), rule.get()));
                } else if (sandbox.evaluator.fit(pod.pod(), node.name(), sandbox.now)
                        instanceof FilterResult.Waits found) {
                    waits.put(node.name(), found);
                }
            }
        }
        String causes = waits.values().stream()
                .collect(Collectors.groupingBy(FilterResult.Waits::summary, TreeMap::new, Collectors.counting()))
                .entrySet()
                .stream()
                .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                .limit(3)
                .map(cause -> "%s (%d %s)"
                        .formatted(cause.getKey(), cause.getValue(), cause.getValue() == 1 ? "node" : "nodes"))
                .collect(Collectors.joining("; "));
        return FilterMessages.closest(waits)
                .map(closest -> closest.getValue()
                                .summary()
                                .equals(closest.getValue().detail().get())
                        ? causes
                        : "%s. Closest is %s: %s"
                                .formatted(
                                        causes,
                                        closest.getKey(),
                                        closest.getValue().detail().get()))
                .orElse("there is no other node");
    }
}
