package io.numaresources.placement;

import io.numaresources.topology.PodName;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The pods that every node turned away. No report makes kube-scheduler retry them, so this tells which to wake. Not
 * safe for several threads.
 */
public final class WaitingPods {
    /** One freed slot must not wake a thousand pods. The rest are looked at again in the next sweep. */
    private static final int WAKES_PER_NODE = 8;

    private static final Duration WATCH_LAG = Duration.ofSeconds(10);

    /**
     * A pod and what it was told.
     *
     * @param nodes those that kube-scheduler offered
     * @param closest the node whose reason the pod's message spells out
     */
    private record Waiting(PodFacts pod, Set<String> nodes, String closest, String reason, Instant since) {}

    private final ClusterLedger ledger;
    private final Placer placer;
    private final Changes changes;
    private final Map<PodName, Waiting> waiting = new HashMap<>();
    private Set<String> lastOffered = Set.of();
    private Set<String> unfinished = new HashSet<>();

    public WaitingPods(ClusterLedger ledger, Placer placer) {
        this.ledger = ledger;
        this.placer = placer;
        this.changes = ledger.follow();
    }

    public void add(PodFacts pod, Map<String, Fit.Waits> rejected, Instant now) {
        // Pods of one workload are offered the same nodes, and share the set.
        if (!lastOffered.equals(rejected.keySet())) {
            lastOffered = Set.copyOf(rejected.keySet());
        }
        Rejections.closest(rejected)
                .ifPresent(closest -> waiting.put(
                        pod.name(),
                        new Waiting(
                                pod,
                                lastOffered,
                                closest.getKey(),
                                closest.getValue().reason(),
                                now)));
    }

    public void remove(PodName pod) {
        waiting.remove(pod);
    }

    public Map<String, Integer> countByReason() {
        var counts = new HashMap<String, Integer>();
        waiting.values().forEach(one -> counts.merge(one.reason(), 1, Integer::sum));
        return counts;
    }

    public boolean isPending(PodFacts pod) {
        return ledger.pod(pod.name())
                .filter(now -> now.uid().equals(pod.uid()) && now.stage() == PodFacts.Stage.PENDING)
                .isPresent();
    }

    public boolean needsSweep() {
        return !waiting.isEmpty() && (!unfinished.isEmpty() || !changes.isEmpty());
    }

    /** Drops pods that are gone, and looks again at the closest nodes, as a report turns stale with no event. */
    public void timePasses(Instant now) {
        // Our watch may not have shown a new pod yet.
        waiting.values()
                .removeIf(one ->
                        !isPending(one.pod()) && one.since().plus(WATCH_LAG).isBefore(now));
        waiting.values().forEach(one -> unfinished.add(one.closest()));
    }

    /** Takes the pods that now fit on a changed node, or whose message gives a reason that no longer holds. */
    public List<PodFacts> sweep(Instant now) {
        Set<String> changed = unfinished;
        changed.addAll(changes.take());
        unfinished = new HashSet<>();
        if (changed.isEmpty() || waiting.isEmpty()) {
            return List.of();
        }
        var wakes = new ArrayList<PodFacts>();
        var woken = new HashMap<String, Integer>();
        List<Waiting> byPriority = waiting.values().stream()
                .sorted(Comparator.comparing(
                        Waiting::pod,
                        Comparator.comparingInt(PodFacts::priority).reversed().thenComparing(PodFacts.OLDEST_FIRST)))
                .toList();
        for (Waiting one : byPriority) {
            for (String node : changed) {
                if (!one.nodes().contains(node) || unfinished.contains(node) || !isNews(one, node, now)) {
                    continue;
                }
                wakes.add(one.pod());
                waiting.remove(one.pod().name());
                if (woken.merge(node, 1, Integer::sum) == WAKES_PER_NODE) {
                    unfinished.add(node);
                }
                break;
            }
        }
        return wakes;
    }

    private boolean isNews(Waiting one, String node, Instant now) {
        return switch (placer.fit(one.pod(), node, now)) {
            case Fit.Fits _ -> true;
            case Fit.Waits waits ->
                node.equals(one.closest())
                        && waits.kind() != Fit.Waits.Kind.PASSING
                        && !waits.reason().equals(one.reason());
        };
    }
}
