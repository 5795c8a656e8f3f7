package io.numaresources.scheduling.requeue;

import io.numaresources.k8s.PodName;
import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.scheduling.FilterMessages;
import io.numaresources.scheduling.FilterResult;
import io.numaresources.scheduling.NodeEvaluator;
import io.numaresources.scheduling.cache.ChangedNodes;
import io.numaresources.scheduling.cache.SchedulerCache;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.SequencedSet;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/**
 * The pods that our filter turned away from every node. No report makes kube-scheduler retry them, so this tells which to
 * requeue. Any thread may use it.
 */
public final class UnschedulablePods {
    /** With this many waiting, their messages have no numbers. Each change of one is a write, and a retry. */
    static final int BACKLOG = 100;

    /** One freed slot must not requeue a thousand pods. The others wait until these have been tried. */
    private static final int REQUEUES_PER_NODE = 8;

    /** kube-scheduler's own filters may turn a requeued pod away, and then we never hear of it. */
    private static final Duration REQUEUE_PATIENCE = Duration.ofSeconds(2);

    /** A sweep takes up no further node after this many verdicts, so that its pods are requeued without delay. */
    static final int VERDICTS_PER_SWEEP = 5_000;

    private static final Duration WATCH_LAG = Duration.ofSeconds(10);

    /**
     * A pod and what it was told.
     *
     * @param nodes those that kube-scheduler offered
     * @param closest the node whose reason the pod's message spells out
     */
    private record Waiting(PodInfo pod, Set<String> nodes, String closest, String reason, Instant since) {}

    /** A pod that has been requeued for a node, and has not come back. */
    private record Requeued(String node, Instant since) {}

    private static final Comparator<Waiting> BY_PRIORITY =
            Comparator.comparing(Waiting::pod, PodInfo.MOST_IMPORTANT_FIRST);

    private final SchedulerCache cache;
    private final NodeEvaluator evaluator;
    private final ChangedNodes changes;
    private final Map<PodName, Waiting> waiting = new ConcurrentHashMap<>();
    private final RequeuedClaims claims;

    /** Its lock is held for a sweep, and guards {@link #due} too. */
    private final SequencedSet<String> unswept = new LinkedHashSet<>();

    private final List<PodInfo> due = new ArrayList<>();

    /** No pod that waits has a higher priority. */
    private volatile int highestPriority = Integer.MIN_VALUE;

    private final Map<PodName, Requeued> requeued = new ConcurrentHashMap<>();
    private volatile Set<String> lastOffered = Set.of();

    public UnschedulablePods(SchedulerCache cache, NodeEvaluator evaluator) {
        this.cache = cache;
        this.evaluator = evaluator;
        this.changes = cache.follow();
        this.claims = new RequeuedClaims(cache, evaluator);
    }

    /**
     * Adds a pod.
     *
     * @param judgedAt the cache's version before the first of these verdicts
     */
    public void add(PodInfo pod, Map<String, FilterResult.Waits> rejected, long judgedAt, Instant now) {
        requeued.remove(pod.name());
        claims.drop(pod.name());
        // Pods of one workload are offered the same nodes, and share the set.
        Set<String> last = lastOffered;
        Set<String> offered = last.equals(rejected.keySet()) ? last : Set.copyOf(rejected.keySet());
        lastOffered = offered;
        FilterMessages.closest(rejected)
                .ifPresent(closest -> waiting.put(
                        pod.name(),
                        new Waiting(
                                pod,
                                offered,
                                closest.getKey(),
                                closest.getValue().reason(),
                                now)));
        synchronized (this) {
            highestPriority = Math.max(highestPriority, pod.priority());
            notifyAll();
        }
        // A sweep may have dealt with these changes before the pod was here.
        if (cache.notifier().version() != judgedAt) {
            offered.stream()
                    .filter(node -> cache.hasChangedSince(node, judgedAt))
                    .forEach(changes::add);
            cache.notifier().signal();
        }
    }

    public void remove(PodName pod) {
        waiting.remove(pod);
        requeued.remove(pod);
    }

    public boolean isBacklog() {
        return waiting.size() >= BACKLOG;
    }

    public Map<String, Integer> countByReason() {
        var counts = new HashMap<String, Integer>();
        waiting.values().forEach(one -> counts.merge(one.reason(), 1, Integer::sum));
        return counts;
    }

    /** Returns once a sweep is needed, or the time is up. While no pod waits, the cache's changes do not wake the thread. */
    public void awaitWork(Duration limit) throws InterruptedException {
        synchronized (this) {
            if (waiting.isEmpty() && !needsSweep()) {
                TimeUnit.NANOSECONDS.timedWait(this, limit.toNanos());
                return;
            }
        }
        cache.notifier().retryOnChange(limit, this::needsSweep);
    }

    public boolean needsSweep() {
        synchronized (unswept) {
            return !due.isEmpty() || (!waiting.isEmpty() && (!unswept.isEmpty() || !changes.isEmpty()));
        }
    }

    /** Drops pods that are gone, and looks again at the closest nodes, as a report turns stale with no event. */
    public void timePasses(Instant now) {
        // Our watch may not have shown a new pod yet.
        waiting.values()
                .removeIf(one -> !cache.isPending(one.pod())
                        && one.since().plus(WATCH_LAG).isBefore(now));
        claims.expire(now);
        synchronized (this) {
            highestPriority = waiting.values().stream()
                    .mapToInt(one -> one.pod().priority())
                    .max()
                    .orElse(Integer.MIN_VALUE);
        }
        synchronized (unswept) {
            waiting.values().forEach(one -> unswept.add(one.closest()));
        }
    }

    /** Reserves the room that has appeared for waiting pods of higher priority than this one. Returns whether there was any. */
    public boolean keepRoomFrom(PodInfo pod, Instant now) {
        if (highestPriority > pod.priority()) {
            boolean found;
            synchronized (unswept) {
                findDue(now);
                found = !due.isEmpty();
            }
            if (found) {
                synchronized (this) {
                    notifyAll();
                }
                cache.notifier().signal();
            }
        }
        return claims.holdAbove(pod.priority(), now);
    }

    /** Takes the pods that now fit on a changed node, or whose message gives a reason that no longer holds. */
    public List<PodInfo> sweep(Instant now) {
        synchronized (unswept) {
            findDue(now);
            List<PodInfo> taken = List.copyOf(due);
            due.clear();
            return taken;
        }
    }

    private void findDue(Instant now) {
        unswept.addAll(changes.take());
        if (unswept.isEmpty()) {
            return;
        }
        requeued.values().removeIf(one -> one.since().plus(REQUEUE_PATIENCE).isBefore(now));
        Set<String> spokenFor = requeued.values().stream().map(Requeued::node).collect(Collectors.toSet());
        int verdicts = 0;
        for (int nodes = unswept.size(); nodes > 0 && verdicts < VERDICTS_PER_SWEEP; nodes--) {
            String node = unswept.removeFirst();
            if (spokenFor.contains(node)) {
                unswept.add(node);
                continue;
            }
            verdicts += waiting.size();
            List<Waiting> news = waiting.values().stream()
                    .filter(one -> one.nodes().contains(node) && isNews(one, node, now))
                    .sorted(BY_PRIORITY)
                    .limit(REQUEUES_PER_NODE)
                    .toList();
            for (Waiting one : news) {
                claims.add(one.pod(), node, now);
                waiting.remove(one.pod().name(), one);
                due.add(one.pod());
                if (news.size() == REQUEUES_PER_NODE) {
                    requeued.put(one.pod().name(), new Requeued(node, now));
                    unswept.add(node);
                }
            }
        }
    }

    private boolean isNews(Waiting one, String node, Instant now) {
        return switch (evaluator.fit(one.pod(), node, now)) {
            case FilterResult.Fits _ -> true;
            case FilterResult.Waits waits ->
                node.equals(one.closest())
                        && !isBacklog()
                        && !waits.isTransient()
                        && !waits.reason().equals(one.reason());
        };
    }
}
