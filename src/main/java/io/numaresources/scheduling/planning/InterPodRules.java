package io.numaresources.scheduling.planning;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.PodAffinityTerm;
import io.fabric8.kubernetes.api.model.TopologySpreadConstraint;
import io.numaresources.k8s.NodeMatching;
import io.numaresources.k8s.NodeSummary;
import io.numaresources.k8s.PodName;
import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.scheduling.cache.SchedulerCache;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * kube-scheduler's rules between pods: host ports, required affinity and anti-affinity, and required spread. A plan seats its pods
 * here one by one.
 */
public final class InterPodRules {
    /** A member on a node. One that is already bound has no rules here, as kube-scheduler has applied them. */
    private record Seat(
            PodName name,
            Map<String, String> labels,
            @Nullable Applicant applicant,
            String node) {}

    private final SchedulerCache cache;

    private final List<Seat> seats = new ArrayList<>();
    private final Map<List<Object>, Map<String, Integer>> running = new HashMap<>();
    private int bound;
    private boolean anyRules;

    public InterPodRules(SchedulerCache cache, List<PodInfo> placed, List<Applicant> members) {
        this.cache = cache;

        placed.forEach(pod -> seats.add(new Seat(pod.name(), pod.metadata().labels(), null, pod.node())));
        bound = seats.size();
        anyRules = members.stream().anyMatch(member -> !member.constraints().isEmpty());
    }

    public boolean isEmpty() {
        return !anyRules;
    }

    /** Adds a pod of the cache whose own rules are to hold too. Call it before any is seated. */
    public void alreadyOn(String node, Applicant pod) {
        seat(pod, node);
        bound++;
        anyRules = true;
    }

    public void seat(Applicant member, String node) {
        seats.add(new Seat(member.pod().name(), member.details().labels(), member, node));
    }

    public void unseatLast() {
        seats.removeLast();
    }

    public void unseatAll() {
        seats.subList(bound, seats.size()).clear();
    }

    /** The nodes to which the member may go beside those that are seated now. */
    public Predicate<String> allowedFor(Applicant member) {
        Function<String, Optional<String>> objections = objectionsTo(member);
        return node -> objections.apply(node).isEmpty();
    }

    /** For each node, the rule that keeps the member off it. */
    public Function<String, Optional<String>> objectionsTo(Applicant member) {
        if (!anyRules) {
            return _ -> Optional.empty();
        }
        var portsTaken = new HashSet<String>();
        var barred = new HashMap<String, Set<String>>();
        var wanted = new HashMap<String, Set<String>>();
        for (Seat seat : seats) {
            member.constraints().antiAffinity().stream()
                    .filter(term -> member.selects(term, seat.name(), seat.labels()))
                    .forEach(term -> note(barred, term, seat));
            member.constraints().affinity().stream()
                    .filter(term -> member.selects(term, seat.name(), seat.labels()))
                    .forEach(term -> note(wanted, term, seat));
            Applicant other = seat.applicant();
            if (other != null) {
                other.constraints().antiAffinity().stream()
                        .filter(term -> other.selects(term, member))
                        .forEach(term -> note(barred, term, seat));
                if (member.constraints().sharesAPortWith(other.constraints())) {
                    portsTaken.add(seat.node());
                }
            }
        }
        List<Predicate<String>> spread = member.constraints().spread().stream()
                .map(rule -> withinSkew(member, rule))
                .toList();
        return node -> {
            if (portsTaken.contains(node)) {
                return Optional.of("a host port that it needs is taken");
            }
            if (barred.entrySet().stream().anyMatch(key -> key.getValue().contains(domain(node, key.getKey())))) {
                return Optional.of("pod anti-affinity keeps it off");
            }
            if (!wanted.entrySet().stream().allMatch(key -> key.getValue().contains(domain(node, key.getKey())))) {
                return Optional.of("its pod affinity is not met");
            }
            return spread.stream().allMatch(rule -> rule.test(node))
                    ? Optional.empty()
                    : Optional.of("its topology spread would be too uneven");
        };
    }

    private void note(Map<String, Set<String>> byKey, PodAffinityTerm term, Seat seat) {
        String domain = domain(seat.node(), term.getTopologyKey());
        if (domain != null) {
            byKey.computeIfAbsent(term.getTopologyKey(), _ -> new HashSet<>()).add(domain);
        }
    }

    /** The member's offer, and the nodes of each domain that its spread alone may have kept out of that. */
    public Set<String> onceSpreadAllows(Applicant member, Offer offer) {
        PodConstraints pod = member.constraints();
        var nodes = new HashSet<>(offer.nodes());
        for (TopologySpreadConstraint rule : pod.spread()) {
            Predicate<String> open = withinSkew(member, rule);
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
                .filter(seat -> member.counts(rule, seat.name(), seat.labels()))
                .forEach(seat ->
                        counts.computeIfPresent(domain(seat.node(), rule.getTopologyKey()), (_, count) -> count + 1));
        int least = counts.size() < requireNonNullElse(rule.getMinDomains(), 1)
                ? 0
                : counts.values().stream().min(Integer::compare).orElse(0);
        int itself = member.counts(rule, member.pod().name(), member.details().labels()) ? 1 : 0;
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
                                node -> (int) cache.snapshot(node.name()).pods().stream()
                                        .filter(other -> other.isLive()
                                                && !other.terminating()
                                                && member.counts(
                                                        rule,
                                                        other.name(),
                                                        other.metadata().labels()))
                                        .count(),
                                Integer::sum)));
    }

    private static boolean isSelected(PodConstraints pod, NodeSummary node) {
        return NodeMatching.selects(pod.nodeSelector(), pod.nodeTerms(), node.name(), node.labels());
    }

    private static boolean isTolerated(PodConstraints pod, NodeSummary node) {
        return node.taints().stream().allMatch(taint -> NodeMatching.allows(taint, pod.tolerations()));
    }

    public @Nullable String domain(String node, String key) {
        return cache.snapshot(node)
                .facts()
                .map(facts -> facts.labels().get(key))
                .orElse(null);
    }
}
