package io.numaresources.scheduling.gang;

import io.numaresources.k8s.PodName;
import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.scheduling.NodeEvaluator;
import io.numaresources.scheduling.cache.SchedulerCache;
import io.numaresources.scheduling.planning.Applicant;
import io.numaresources.scheduling.planning.GangLabel;
import io.numaresources.scheduling.planning.Offer;
import io.numaresources.scheduling.planning.PlanningIndex;
import io.numaresources.scheduling.preemption.ClusterActions;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/** The gangs that have pending members. The verbs call it from any thread, and one thread advances it. */
public final class Gangs {
    /** What every gang works with. */
    public record Context(
            SchedulerCache cache,
            NodeEvaluator evaluator,
            PlanningIndex index,
            ClusterActions actions,

            boolean preempts) {}

    /** What the filter is to do with a pod that has a gang's label. */
    public sealed interface Turn {
        /** It is placed like any pod. */
        record Alone() implements Turn {}

        record Goes(String node) implements Turn {}

        record Waits(String reason) implements Turn {}
    }

    /** One that has begun must not lose its room to another. */
    private static final Comparator<GangCensus> BEST_CLAIM_FIRST = Comparator.<GangCensus, Boolean>comparing(
                    census -> census.placed().isEmpty())
            .thenComparing(
                    census ->
                            census.pending().isEmpty() ? null : census.pending().getFirst(),
                    Comparator.nullsLast(PodInfo.MOST_IMPORTANT_FIRST));

    private static final CompletableFuture<Optional<String>> GO = CompletableFuture.completedFuture(Optional.empty());

    private final Context context;
    private final Map<PodName, Gang> gangs = new ConcurrentHashMap<>();

    private long countedAt = -1;
    private Instant nextCount = Instant.MIN;

    public Gangs(Context context) {
        this.context = context;
    }

    public Turn filter(Applicant member, GangLabel label, List<String> nodes, Instant now) {
        Gang gang = gangOf(label, now);
        Set<String> offered = gang.offers().shared(nodes);
        Optional<String> node =
                gang.gatheringOf(member.uid()).flatMap(gathering -> gathering.nodeFor(member.uid(), offered));
        if (node.isPresent()) {
            return new Turn.Goes(node.get());
        }
        if (gang.letsGo(member.pod())) {
            return new Turn.Alone();
        }
        gang.offers().note(member, before -> new Offer(offered, before.afterEvicting()), now);
        return new Turn.Waits(gang.reasonFor(member.pod()));
    }

    /** Notes where kube-scheduler would preempt for a member. Returns false if the pod is placed like any other. */
    public boolean notePreemption(Applicant member, GangLabel label, Map<String, Set<String>> proposed, Instant now) {
        Gang gang = gangOf(label, now);
        if (gang.letsGo(member.pod())) {
            return false;
        }
        gang.offers().note(member, before -> new Offer(before.nodes(), proposed), now);
        return true;
    }

    /** Whether the pod's bind waits for those of other members. */
    public boolean gathers(PodName pod, String uid) {
        return gatheringOf(pod, uid).isPresent();
    }

    /** Completes with nothing once the pod may be bound, or with why it may not. */
    public CompletableFuture<Optional<String>> awaitTheOthers(PodName pod, String uid, Instant now) {
        GangLabel label = context.index().of(pod).gang();
        PodInfo known = context.cache().pod(pod).orElse(null);
        return gatheringOf(pod, uid)
                .map(gathering -> gathering.arrive(uid, now))
                .orElseGet(() ->
                        label == null || known == null || gangOf(label, now).letsGo(known)
                                ? GO
                                : CompletableFuture.completedFuture(
                                        Optional.of("its gang " + label.name() + " is not ready")));
    }

    /** For a member whose bind the API server would refuse. */
    public void refuse(PodName pod, String uid, String answer) {
        gatheringOf(pod, uid)
                .ifPresent(
                        gathering -> gathering.refuse("the API server refuses to bind %s: %s".formatted(pod, answer)));
    }

    public boolean isIdle() {
        return gangs.isEmpty();
    }

    public long waiting() {
        return gangs.values().stream().filter(Gang::isWaiting).count();
    }

    /** Call it often. */
    public void advance(Instant now) {
        long version = context.cache().notifier().version();
        // A PodGroup's change does not show in the cache's version.
        if (version != countedAt || now.isAfter(nextCount)) {
            countedAt = version;
            nextCount = now.plusSeconds(1);
            gangs.values().forEach(Gang::count);
        }
        gangs.values().removeIf(gang -> gang.isOver(now));
        boolean mayPlan = true;
        for (Gang gang : gangs.values().stream()
                .map(each -> Map.entry(each.census(), each))
                .sorted(Map.Entry.comparingByKey(BEST_CLAIM_FIRST))
                .map(Map.Entry::getValue)
                .toList()) {
            gang.advance(mayPlan, now);
            mayPlan &= !gang.isAboutToPlan(now);
        }
    }

    private Gang gangOf(GangLabel label, Instant now) {
        return gangs.computeIfAbsent(label.name(), name -> new Gang(name, context, now));
    }

    private Optional<Gathering> gatheringOf(PodName pod, String uid) {
        return Optional.ofNullable(context.index().of(pod).gang())
                .map(label -> gangs.get(label.name()))
                .flatMap(gang -> gang.gatheringOf(uid));
    }
}
