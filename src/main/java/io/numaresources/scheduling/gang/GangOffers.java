package io.numaresources.scheduling.gang;

import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.scheduling.cache.SchedulerCache;
import io.numaresources.scheduling.planning.Applicant;
import io.numaresources.scheduling.planning.Offer;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What kube-scheduler has offered each pending member of one gang. The verbs' threads add to it, and one thread reads it. */
final class GangOffers {
    /** kube-scheduler tries the members one after another, and a plan should know of them all. */
    private static final Duration LULL = Duration.ofMillis(30);

    private static final Duration PATIENCE = Duration.ofSeconds(1);
    private static final Duration FRESH = Duration.ofSeconds(5);
    private static final Duration TRY_OF_A_MEMBER = Duration.ofMillis(200);

    private final SchedulerCache cache;
    private final Map<String, GangMember> members = new ConcurrentHashMap<>();
    private volatile Set<String> lastNodes = Set.of();
    private volatile Instant lastNews;
    private volatile boolean changed;
    private Instant freshUntil;
    private int renewals;

    GangOffers(SchedulerCache cache, Instant now) {
        this.cache = cache;
        lastNews = now;
        freshUntil = now.plus(FRESH);
    }

    /** Members are mostly offered the same nodes, and then share the set. */
    Set<String> shared(List<String> nodes) {
        Set<String> last = lastNodes;
        Set<String> offered = last.size() == nodes.size() && last.containsAll(nodes)
                ? last
                : nodes.stream().map(String::intern).collect(Collectors.toUnmodifiableSet());
        lastNodes = offered.size() > 1 ? offered : last;
        return offered;
    }

    /** Only a member's first offer of each kind is news, as on a busy cluster every try differs from the last. */
    void note(Applicant applicant, UnaryOperator<Offer> change, Instant now) {
        GangMember before = members.get(applicant.uid());
        Offer offer = change.apply(before == null ? Offer.NONE : before.offer());
        members.put(applicant.uid(), GangMember.of(applicant, offer, cache));
        if (before == null
                || (before.offer().afterEvicting().isEmpty()
                        && !offer.afterEvicting().isEmpty())) {
            lastNews = now;
        }
        if (before == null || !before.offer().equals(offer)) {
            changed = true;
        }
    }

    /** Those of the pods that have an offer, for a plan. It forgets all others. */
    List<GangMember> take(List<PodInfo> pending) {
        changed = false;
        members.keySet().retainAll(pending.stream().map(PodInfo::uid).collect(Collectors.toSet()));
        return pending.stream()
                .flatMap(pod -> Stream.ofNullable(members.get(pod.uid())))
                .toList();
    }

    boolean lacks(PodInfo pod) {
        return !members.containsKey(pod.uid());
    }

    boolean haveChanged() {
        return changed;
    }

    void planAgain() {
        changed = true;
    }

    boolean areInALull(Instant now) {
        return now.isAfter(lastNews.plus(LULL));
    }

    /** Whether kube-scheduler may still be going through the members. */
    boolean areComingIn(Instant now) {
        return !now.isAfter(lastNews.plus(PATIENCE));
    }

    Instant lastNews() {
        return lastNews;
    }

    /** kube-scheduler does not say when it would no longer offer a node, so only fresh offers justify an eviction. */
    boolean areFresh(Instant now) {
        return now.isBefore(freshUntil);
    }

    /** Starts again with no offers. Each time allows kube-scheduler longer, as it may be behind. */
    void renew(Instant now) {
        freshUntil = now.plus(FRESH.multipliedBy(++renewals)).plus(TRY_OF_A_MEMBER.multipliedBy(members.size()));
        members.clear();
        lastNews = now;
    }
}
