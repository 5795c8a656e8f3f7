package io.numaresources.scheduling.gang;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.PodAffinityTerm;
import io.fabric8.kubernetes.api.model.TopologySpreadConstraint;
import io.numaresources.k8s.NodeMatching;
import io.numaresources.k8s.NodeSummary;
import io.numaresources.k8s.PodName;
import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.scheduling.cache.SchedulerCache;
import io.numaresources.scheduling.planning.Applicant;
import io.numaresources.scheduling.planning.PlanningIndex;
import io.numaresources.scheduling.planning.PodConstraints;
import io.numaresources.scheduling.planning.PodDetails;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The rules that hold among a gang's members: host ports, required affinity and anti-affinity, and required spread. */
final class MemberRules {
    /** A member on a node. One that is already bound has no rules here, as kube-scheduler has applied them. */
    private record Seat(
            PodName name, PodDetails details, @Nullable Applicant applicant, String node) {}

    private final SchedulerCache cache;
    private final PlanningIndex index;
    private final List<Seat> seats = new ArrayList<>();
    private final Map<List<Object>, Map<String, Integer>> running = new HashMap<>();
    private final int bound;
    private final boolean anyRules;

    MemberRules(SchedulerCache cache, PlanningIndex index, List<PodInfo> placed, List<Applicant> members) {
        this.cache = cache;
        this.index = index;
        placed.forEach(pod -> seats.add(new Seat(pod.name(), index.of(pod.name()), null, pod.node())));
        bound = seats.size();
        anyRules = members.stream().anyMatch(member -> !member.constraints().isEmpty());
    }

    boolean isEmpty() {
        return !anyRules;
    }

    void seat(Applicant member, String node) {
        seats.add(new Seat(member.pod().name(), member.details(), member, node));
    }

    void unseatLast() {
        seats.removeLast();
    }

    void unseatAll() {
        seats.subList(bound, seats.size()).clear();
    }

    /** The nodes to which the member may go beside those that are seated now. */
    Predicate<String> allowedFor(Applicant member) {
        if (!anyRules) {
            return _ -> true;
        }
        var portsTaken = new HashSet<String>();
        var barred = new HashMap<String, Set<String>>();
        var wanted = new HashMap<String, Set<String>>();
        for (Seat seat : seats) {
            member.constraints().antiAffinity().stream()
                    .filter(term -> member.selects(term, seat.name(), seat.details()))
                    .forEach(term -> note(barred, term, seat));
            member.constraints().affinity().stream()
                    .filter(term -> member.selects(term, seat.name(), seat.details()))
                    .forEach(term -> note(wanted, term, seat));
            Applicant other = seat.applicant();
            if (other != null) {
                other.constraints().antiAffinity().stream()
                        .filter(term -> other.selects(term, member.pod().name(), member.details()))
                        .forEach(term -> note(barred, term, seat));
                if (member.constraints().sharesAPortWith(other.constraints())) {
                    portsTaken.add(seat.node());
                }
            }
        }
        List<Predicate<String>> spread = member.constraints().spread().stream()
                .map(rule -> withinSkew(member, rule))
                .toList();
        return node -> !portsTaken.contains(node)
                && barred.entrySet().stream().noneMatch(key -> key.getValue().contains(domain(node, key.getKey())))
                && wanted.entrySet().stream().allMatch(key -> key.getValue().contains(domain(node, key.getKey())))
                && spread.stream().allMatch(rule -> rule.test(node));
    }

    private void note(Map<String, Set<String>> byKey, PodAffinityTerm term, Seat seat) {
        String domain = domain(seat.node(), term.getTopologyKey());
        if (domain != null) {
            byKey.computeIfAbsent(term.getTopologyKey(), _ -> new HashSet<>()).add(domain);
        }
    }

    /** The member's offer, and the nodes of each domain that its spread alone may have kept out of that. */
    Set<String> onceSpreadAllows(GangMember member) {
        PodConstraints pod = member.applicant().constraints();
        var nodes = new HashSet<>(member.offer().nodes());
        for (TopologySpreadConstraint rule : pod.spread()) {
            Predicate<String> open = withinSkew(member.applicant(), rule);
            cache.nodes().stream()
                    .filter(node -> node.labels().containsKey(rule.getTopologyKey()) && !open.test(node.name()))
                    .filter(node -> isSelected(pod, node) && isTolerated(pod, node))
                    .forEach(node -> nodes.add(node.name()));
        }
        return nodes;
    }

    private Predicate<String> withinSkew(Applicant member, TopologySpreadConstraint rule) {
        var counts = new HashMap<@Nullable String, Integer>(runningByDomain(member, rule));
        seats.stream()
                .skip(bound)
                .filter(seat -> member.counts(rule, seat.name(), seat.details()))
                .forEach(seat ->
                        counts.computeIfPresent(domain(seat.node(), rule.getTopologyKey()), (_, count) -> count + 1));
        int least = counts.size() < requireNonNullElse(rule.getMinDomains(), 1)
                ? 0
                : counts.values().stream().min(Integer::compare).orElse(0);
        int itself = member.counts(rule, member.pod().name(), member.details()) ? 1 : 0;
        return node ->
                counts.getOrDefault(domain(node, rule.getTopologyKey()), 0) + itself - least <= rule.getMaxSkew();
    }

    /** The pods that the rule counts, members or not. As in kube-scheduler, a domain counts even if its nodes are full. */
    private Map<String, Integer> runningByDomain(Applicant member, TopologySpreadConstraint rule) {
        PodConstraints pod = member.constraints();
        List<String> ownValues = rule.getMatchLabelKeys().stream()
                .map(key -> String.valueOf(member.details().labels().get(key)))
                .toList();
        return running.computeIfAbsent(
                List.of(rule, ownValues, pod.nodeSelector(), pod.nodeTerms(), pod.tolerations()),
                _ -> cache.nodes().stream()
                        .filter(node -> node.labels().containsKey(rule.getTopologyKey()))
                        .filter(node -> "Ignore".equals(rule.getNodeAffinityPolicy()) || isSelected(pod, node))
                        .filter(node -> !"Honor".equals(rule.getNodeTaintsPolicy()) || isTolerated(pod, node))
                        .collect(Collectors.toMap(
                                node -> node.labels().getOrDefault(rule.getTopologyKey(), ""),
                                node -> (int) cache.node(node.name()).stream()
                                        .flatMap(info -> info.inputs().pods().stream())
                                        .filter(other -> other.isLive()
                                                && !other.terminating()
                                                && member.counts(rule, other.name(), index.of(other.name())))
                                        .count(),
                                Integer::sum)));
    }

    private static boolean isSelected(PodConstraints pod, NodeSummary node) {
        return NodeMatching.selects(pod.nodeSelector(), pod.nodeTerms(), node.name(), node.labels());
    }

    private static boolean isTolerated(PodConstraints pod, NodeSummary node) {
        return node.taints().stream().allMatch(taint -> NodeMatching.allows(taint, pod.tolerations()));
    }

    @Nullable
    String domain(String node, String key) {
        return cache.snapshot(node)
                .facts()
                .map(facts -> facts.labels().get(key))
                .orElse(null);
    }
}
