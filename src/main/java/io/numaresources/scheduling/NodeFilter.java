package io.numaresources.scheduling;

import io.numaresources.api.ExtenderSettings;
import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.scheduling.cache.NodeSnapshot;
import io.numaresources.scheduling.cache.Projection;
import io.numaresources.scheduling.cache.SchedulerCache;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** The verdicts of one scheduler, over the cache. It keeps nothing, and any thread may use it. */
public class NodeFilter {
    private static final FilterResult.Waits RESTART_RISK = new FilterResult.Waits(
            FilterResult.Waits.Kind.CLOSED,
            "RestartRisk",
            "node(s) would have a pod that a kubelet restart kills",
            () -> "a container would hold more CPUs than the node has left, so a kubelet restart would kill it,"
                    + " and restartSafety is Require",
            1);

    final SchedulerCache cache;
    private final boolean requireRestartSafety;
    private final Set<String> schedulerNames;

    public NodeFilter(SchedulerCache cache, ExtenderSettings settings) {
        this.cache = cache;
        requireRestartSafety = settings.requireRestartSafety();
        schedulerNames = settings.schedulerNames();
    }

    public FilterResult fit(PodInfo pod, String node, Instant now) {
        return fit(pod, cache.snapshot(node), now);
    }

    /** The verdict for a bind. By now kube-scheduler must have made the claim for what it leaves to DRA. */
    public FilterResult fitToBind(PodInfo pod, NodeSnapshot node, Instant now) {
        boolean lacksClaim = node.info()
                .filter(found -> found.extendedResources().leavesToDra(pod.demand()))
                .isPresent();
        return lacksClaim
                ? FilterResult.Waits.inFlight(
                        "no device plugin offers the pod's extended resource, and its status shows no DRA claim for it")
                : fit(pod, node, now);
    }

    /**
     * The verdict on pods that are bound together, in any order.
     *
     * @param gone tells by uid which pods have ended by then; the room that is kept for these pods is theirs in any case
     * @param settled whether all that is on its way out has gone too
     */
    public FilterResult fitTogether(
            List<PodInfo> pods, NodeSnapshot node, Predicate<String> gone, boolean settled, Instant now) {
        Set<String> own = pods.stream().map(PodInfo::uid).collect(Collectors.toSet());
        var projection = new Projection(gone.or(own::contains), settled, pods.subList(0, pods.size() - 1));
        return withRestartSafety(node.fit(pods.getLast(), projection, now));
    }

    public FilterResult fit(PodInfo pod, NodeSnapshot node, Instant now) {
        Optional<String> elsewhere = cache.reservedNode(pod)
                .filter(reserved -> node.facts()
                        .filter(facts -> !facts.name().equals(reserved))
                        .isPresent());
        return elsewhere.isPresent()
                ? FilterResult.Waits.reservedOn(elsewhere.get())
                : withRestartSafety(node.fit(pod, now));
    }

    private FilterResult withRestartSafety(FilterResult fit) {
        return requireRestartSafety && fit instanceof FilterResult.Fits fits && !fits.restartSafe()
                ? RESTART_RISK
                : fit;
    }

    /** The names under which pods come to this scheduler. */
    public Set<String> schedulerNames() {
        return schedulerNames;
    }
}
