package io.numaresources.scheduling.gang;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.scheduling.FilterResult;
import io.numaresources.scheduling.NodeEvaluator;
import io.numaresources.scheduling.cache.Reservation;
import io.numaresources.scheduling.cache.SchedulerCache;
import io.numaresources.scheduling.planning.Placement;
import io.numaresources.scheduling.preemption.ClusterActions;
import io.numaresources.scheduling.preemption.HeldPlan;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A planned gang on its way through kube-scheduler. Each member's filter passes its own node alone, and no bind goes on
 * until all have been asked for. So kube-scheduler has checked the members beside each other before the first is bound.
 * Any thread may use it.
 */
final class Gathering {
    /** kube-scheduler gives up on a bind after a minute. */
    private static final Duration LONGEST = Duration.ofSeconds(50);

    private static final Duration SILENCE = Duration.ofSeconds(10);
    private static final Duration BETWEEN_CHECKS = Duration.ofSeconds(1);

    /** After this long with a member still unbound, the rest is planned afresh. */
    private static final Duration BINDING = Duration.ofMinutes(2);

    private final SchedulerCache cache;
    private final NodeEvaluator evaluator;
    private final HeldPlan plan;
    private final Map<String, GangMember> members = new LinkedHashMap<>();
    private final Map<String, String> nodes = new HashMap<>();
    private final Set<String> passed = new HashSet<>();
    private final Set<String> arrived = new HashSet<>();
    private final Instant started;
    private Instant lastArrival;
    private Instant lastCheck;

    /** Completes with nothing when all may bind, or with why none may. */
    private final CompletableFuture<Optional<String>> verdict = new CompletableFuture<>();

    private @Nullable String failure;

    /** Makes the plan's holds firm. */
    Gathering(
            SchedulerCache cache, NodeEvaluator evaluator, HeldPlan plan, Map<String, GangMember> byUid, Instant now) {
        this.cache = cache;
        this.evaluator = evaluator;
        this.plan = plan;
        started = now;
        lastArrival = now;
        lastCheck = now;
        for (Placement placement : plan.placements()) {
            for (PodInfo pod : placement.pods()) {
                members.put(pod.uid(), requireNonNull(byUid.get(pod.uid())));
                assign(pod.uid(), placement.node());
            }
        }
    }

    /**
     * A nomination saves kube-scheduler the other nodes, and is what another leader goes by. But kube-scheduler counts it
     * against a spread on that node alone, and would turn the members away.
     */
    synchronized void summon(ClusterActions actions) {
        boolean spreads = members.values().stream()
                .anyMatch(member -> !member.applicant().constraints().spread().isEmpty());
        members.forEach((uid, member) -> actions.nominate(member.pod(), spreads ? "" : requireNonNull(nodes.get(uid))));
    }

    HeldPlan plan() {
        return plan;
    }

    boolean includes(String uid) {
        return members.containsKey(uid);
    }

    List<PodInfo> pods() {
        return members.values().stream().map(GangMember::pod).toList();
    }

    /** The member's node, if it is on offer. A spread makes the order matter, so equal members may swap their nodes. */
    synchronized Optional<String> nodeFor(String uid, Set<String> offered) {
        GangMember member = requireNonNull(members.get(uid));
        String own = requireNonNull(nodes.get(uid));
        if (!offered.contains(own)) {
            String other = members.keySet().stream()
                    .filter(sibling -> !passed.contains(sibling)
                            && offered.contains(nodes.get(sibling))
                            && member.isLike(requireNonNull(members.get(sibling))))
                    .findFirst()
                    .orElse(null);
            if (other == null) {
                fail(
                        "kube-scheduler's own filters keep %s off %s beside the other members; volumes, DRA claims and rules about other pods are not planned"
                                .formatted(member.pod().name(), own));
                return Optional.empty();
            }

            String theirs = requireNonNull(nodes.get(other));
            cache.holds().swap(uid, other);
            nodes.put(uid, theirs);
            nodes.put(other, own);
        }
        passed.add(uid);
        return Optional.ofNullable(nodes.get(uid));
    }

    /** Notes that kube-scheduler has asked for the member's bind. */
    synchronized CompletableFuture<Optional<String>> arrive(String uid, Instant now) {
        arrived.add(uid);
        lastArrival = now;
        if (!verdict.isDone() && arrived.size() == members.size()) {
            obstacle(now).ifPresentOrElse(this::fail, () -> verdict.complete(Optional.empty()));
        }
        return verdict;
    }

    /** Once binding has begun, a member's failed bind is simply tried again. */
    synchronized void refuse(String why) {
        if (!verdict.isDone()) {
            fail(why);
        }
    }

    /** Why it has to be given up, if it has. */
    synchronized Optional<String> failure(Instant now) {
        if (failure == null && verdict.isDone()) {
            if (now.isAfter(started.plus(BINDING))) {
                fail("a member's binds keep failing");
            } else if (now.isAfter(lastCheck.plus(BETWEEN_CHECKS))) {
                lastCheck = now;
                obstacle(now).ifPresent(this::fail);
            }
        } else if (failure == null) {
            pods().stream().filter(pod -> !isWaiting(pod)).findFirst().ifPresent(pod -> fail(pod.name() + " has gone"));
            if (now.isAfter(lastArrival.plus(SILENCE)) || now.isAfter(started.plus(LONGEST))) {
                pods().stream()
                        .filter(pod -> !arrived.contains(pod.uid()))
                        .findFirst()
                        .ifPresent(pod -> fail(
                                "kube-scheduler did not come to bind %s beside the other members; volumes, DRA claims and rules about other pods are not planned"
                                        .formatted(pod.name())));
            }
        }
        return Optional.ofNullable(failure);
    }

    synchronized boolean isComplete() {
        return failure == null && verdict.isDone() && pods().stream().noneMatch(this::isWaiting);
    }

    void release() {
        members.keySet().forEach(cache.holds()::release);
    }

    /** Only another scheduler, or a fault of a node, can take a firm hold's room. */
    private Optional<String> obstacle(Instant now) {
        for (GangMember member : members.values()) {
            String node = requireNonNull(nodes.get(member.pod().uid()));
            if (isWaiting(member.pod())
                    && cache.reservedNode(member.pod()).isEmpty()
                    && evaluator.fit(member.pod(), node, now) instanceof FilterResult.Waits waits
                    && !waits.isTransient()) {
                return Optional.of("%s no longer fits %s: %s"
                        .formatted(member.pod().name(), node, waits.detail().get()));
            }
        }
        return Optional.empty();
    }

    private boolean isWaiting(PodInfo pod) {
        return cache.isPending(pod)
                && cache.pod(pod.name()).filter(PodInfo::terminating).isEmpty();
    }

    private void assign(String uid, String node) {
        nodes.put(uid, node);
        cache.holds()
                .put(Reservation.firm(
                        requireNonNull(members.get(uid)).pod(),
                        node,
                        started.plus(BINDING).plus(SILENCE)));
    }

    private void fail(String why) {
        failure = requireNonNullElse(failure, why);
        verdict.complete(Optional.of(why));
    }
}
