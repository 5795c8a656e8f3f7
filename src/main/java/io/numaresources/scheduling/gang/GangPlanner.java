package io.numaresources.scheduling.gang;

import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.scheduling.FilterMessages;
import io.numaresources.scheduling.FilterResult;
import io.numaresources.scheduling.NodeEvaluator;
import io.numaresources.scheduling.cache.NodeInfo;
import io.numaresources.scheduling.cache.SchedulerCache;
import io.numaresources.scheduling.planning.InterPodRules;
import io.numaresources.scheduling.planning.Offer;
import io.numaresources.scheduling.planning.Placement;
import io.numaresources.scheduling.planning.Planner;
import io.numaresources.scheduling.planning.PlanningIndex;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The search for a node for each of a gang's members. The largest go first, each to the best node that still takes it, and
 * a dead end is backed out of within a budget. It changes nothing, and is for one thread.
 */
public final class GangPlanner {
    /** How often the search may undo a choice. */
    private static final int MOST_RETREATS = 2_000;

    /** A plan, or why there is none. */
    public sealed interface Outcome {
        record Planned(List<Placement> placements) implements Outcome {}

        record Blocked(String reason) implements Outcome {}
    }

    /** One member more on a node that has these. */
    private record Addition(String node, List<Object> kinds) {}

    private final SchedulerCache cache;
    private final NodeEvaluator evaluator;
    private final PlanningIndex index;
    private final GangCensus census;
    private final Instant now;
    private final List<GangMember> members;
    private final Set<String> own;
    private final InterPodRules rules;

    /** For each member, the place of each node that may take it. */
    private final List<Map<String, Integer>> ranked = new ArrayList<>();

    private final Map<String, List<GangMember>> seated = new LinkedHashMap<>();
    private final Map<Addition, Boolean> verdicts = new HashMap<>();
    private int retreats;
    private int furthest;

    /** {@code members} are all to be placed. The nodes are ranked for them once, for all kinds of plan. */
    public GangPlanner(
            SchedulerCache cache,
            NodeEvaluator evaluator,
            PlanningIndex index,
            GangCensus census,
            List<GangMember> members,
            Instant now) {
        this.cache = cache;
        this.evaluator = evaluator;
        this.index = index;
        this.census = census;
        this.now = now;
        this.members = members.stream().sorted(GangMember.LARGEST_FIRST).toList();
        own = census.pending().stream().map(PodInfo::uid).collect(Collectors.toSet());
        rules = new InterPodRules(
                cache,
                census.placed(),
                members.stream().map(GangMember::applicant).toList());
        for (int i = 0; i < members.size(); i++) {
            ranked.add(isLikeTheLast(i) ? ranked.getLast() : rank(this.members.get(i)));
        }
    }

    /** With no evictions. */
    public Outcome plan() {
        boolean found = GangDomains.anyOf(members, rules, nodes(), domain -> place(0, 0, choicesIn(domain)));
        return found
                ? new Outcome.Planned(seated.entrySet().stream()
                        .filter(node -> !node.getValue().isEmpty())
                        .map(node -> new Placement(
                                node.getKey(),
                                node.getValue().stream().map(GangMember::pod).toList(),
                                List.of()))
                        .toList())
                : new Outcome.Blocked(reason());
    }

    /**
     * With no evictions, and with the nodes too that a member's spread closes to it until others have been placed. kube-scheduler
     * checks those before any member is bound.
     */
    public Optional<List<Placement>> planBeyondSpread() {
        if (members.stream()
                .allMatch(member -> member.applicant().constraints().spread().isEmpty())) {
            return Optional.empty();
        }
        var widened = new ArrayList<GangMember>();
        for (int i = 0; i < members.size(); i++) {
            GangMember member = members.get(i);
            widened.add(new GangMember(
                    member.applicant(),
                    isLikeTheLast(i)
                            ? widened.getLast().offer()
                            : new Offer(rules.onceSpreadAllows(member.applicant(), member.offer()), Map.of()),
                    member.kind()));
        }
        return new GangPlanner(cache, evaluator, index, census, widened, now).plan()
                        instanceof Outcome.Planned(List<Placement> placements)
                ? Optional.of(placements)
                : Optional.empty();
    }

    /** With the cheapest victims for each member in turn. Empty unless that makes room for all. */
    public Optional<List<Placement>> planEvictions(Planner planner) {
        Set<String> withRoom = IntStream.range(0, members.size())
                .filter(i -> !isLikeTheLast(i))
                .mapToObj(i -> ranked.get(i).keySet())
                .flatMap(Set::stream)
                .collect(Collectors.toSet());
        Map<String, Integer> dearness = nodes().stream()
                .collect(Collectors.toMap(
                        name -> name,
                        name -> cache.node(name)
                                .filter(node -> !withRoom.contains(name) && !node.isLosingPods())
                                .map(NodeInfo::lowestPriority)
                                .orElse(Integer.MIN_VALUE)));
        List<String> promisingFirst = dearness.entrySet().stream()
                .sorted(Map.Entry.<String, Integer>comparingByValue().thenComparing(Map.Entry.comparingByKey()))
                .map(Map.Entry::getKey)
                .toList();
        var search =
                new GangEvictions(planner, rules, own, node -> dearness.getOrDefault(node, 0) == Integer.MIN_VALUE);
        return GangDomains.anyOf(members, rules, promisingFirst, domain -> search.place(members, domain))
                ? Optional.of(search.placements())
                : Optional.empty();
    }

    private List<String> nodes() {
        return cache.names().stream().sorted().toList();
    }

    /** For each member, the domain's nodes that may take it, the best first. */
    private IntFunction<List<String>> choicesIn(List<String> domain) {
        var choices = new IdentityHashMap<Map<String, Integer>, List<String>>();
        return member -> choices.computeIfAbsent(
                ranked.get(member),
                places -> domain.stream()
                        .filter(places::containsKey)
                        .sorted(Comparator.comparingInt(node -> places.getOrDefault(node, 0)))
                        .toList());
    }

    private boolean isLikeTheLast(int member) {
        return member > 0 && members.get(member).isLike(members.get(member - 1));
    }

    /** A node that is kept for the gang since before a failover comes first, and then the best scores. */
    private Map<String, Integer> rank(GangMember member) {
        Set<String> nominated = census.pending().stream().map(PodInfo::node).collect(Collectors.toSet());
        List<String> nodes = List.copyOf(member.offer().nodes());
        double[] scores = evaluator.scores(member.pod(), nodes, now);
        var places = new HashMap<String, Integer>();
        IntStream.range(0, scores.length)
                .filter(i -> scores[i] != NodeEvaluator.WAITS || nominated.contains(nodes.get(i)))
                .boxed()
                .sorted(Comparator.<Integer, Boolean>comparing(i -> !nominated.contains(nodes.get(i)))
                        .thenComparingDouble(i -> -scores[i])
                        .thenComparing(nodes::get))
                .forEachOrdered(i -> places.put(nodes.get(i), places.size()));
        return places;
    }

    /** Equal members take nodes in one order only, from {@code previous} on, unless their spread makes the order matter. */
    private boolean place(int position, int previous, IntFunction<List<String>> choices) {
        furthest = Math.max(furthest, position);
        if (position == members.size()) {
            return true;
        }
        GangMember member = members.get(position);
        List<String> nodes = choices.apply(position);
        Predicate<String> allowed = rules.allowedFor(member.applicant());
        if (position == members.size() - 1 && seatApart(member, nodes, allowed)) {
            return true;
        }
        for (int i = isLikeTheLast(position)
                                && member.applicant().constraints().spread().isEmpty()
                        ? previous
                        : 0;
                i < nodes.size();
                i++) {
            String node = nodes.get(i);
            if (allowed.test(node) && takes(node, member)) {
                List<GangMember> there = seated.computeIfAbsent(node, _ -> new ArrayList<>());
                there.add(member);
                rules.seat(member.applicant(), node);
                if (place(position + 1, i, choices)) {
                    return true;
                }
                there.removeLast();
                rules.unseatLast();
                if (++retreats > MOST_RETREATS
                        || (rules.isEmpty() && members.getFirst().isLike(members.getLast()))) {
                    return false;
                }
            }
        }
        return false;
    }

    /** Gives the last member another node, if the members are replicas and would all be on one. */
    private boolean seatApart(GangMember last, List<String> nodes, Predicate<String> allowed) {
        Set<String> used = Stream.concat(
                        census.placed().stream().map(PodInfo::node),
                        seated.entrySet().stream()
                                .filter(node -> !node.getValue().isEmpty())
                                .map(Map.Entry::getKey))
                .collect(Collectors.toSet());
        if (used.size() != 1 || !evaluator.keepsReplicasApart(last.pod())) {
            return false;
        }
        Optional<String> other = nodes.stream()
                .filter(node -> !used.contains(node) && allowed.test(node) && takes(node, last))
                .findFirst();
        other.ifPresent(node -> {
            seated.put(node, new ArrayList<>(List.of(last)));
            rules.seat(last.applicant(), node);
        });
        return other.isPresent();
    }

    private boolean takes(String node, GangMember member) {
        List<GangMember> all = Stream.concat(seated.getOrDefault(node, List.of()).stream(), Stream.of(member))
                .toList();
        return verdicts.computeIfAbsent(
                new Addition(node, all.stream().map(GangMember::kind).toList()),
                _ -> evaluator.fitTogether(
                                all.stream().map(GangMember::pod).toList(),
                                cache.snapshot(node),
                                own::contains,
                                false,
                                now)
                        instanceof FilterResult.Fits);
    }

    private String reason() {
        GangMember stuck = members.get(furthest);
        if (!ranked.get(furthest).isEmpty()) {
            return "its gang %s needs %d pods at once, and room was found for %d: %s fits nowhere beside them%s%s"
                    .formatted(
                            census.name(),
                            members.size(),
                            furthest,
                            stuck.pod().name(),
                            rules.isEmpty() ? "" : " within their affinity, spread and host ports",
                            members.getFirst().isLike(members.getLast())
                                    ? ""
                                    : " (unlike members must fit their node in any order, so a tight fit can be missed)");
        }
        var rejected = new HashMap<String, FilterResult.Waits>();
        for (String node : stuck.offer().nodes()) {
            if (evaluator.fit(stuck.pod(), node, now) instanceof FilterResult.Waits waits) {
                rejected.put(node, waits);
            }
        }
        return GangReason.noNodeFor(
                census.name(),
                stuck.pod().name(),
                FilterMessages.closest(rejected)
                        .map(closest -> "which fits no node (%s: %s)"
                                .formatted(
                                        closest.getKey(),
                                        closest.getValue().detail().get()))
                        .orElse(GangReason.NOT_OFFERED));
    }
}
