package io.numaresources.scheduling.gang;

import static java.util.Objects.requireNonNull;

import io.numaresources.scheduling.planning.Applicant;
import io.numaresources.scheduling.planning.Evictable;
import io.numaresources.scheduling.planning.EvictionCost;
import io.numaresources.scheduling.planning.InterPodRules;
import io.numaresources.scheduling.planning.Offer;
import io.numaresources.scheduling.planning.Placement;
import io.numaresources.scheduling.planning.Planner;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The search for a gang's victims. Each member in turn goes where it adds the cheapest ones. */
final class GangEvictions {
    private static final int MOST_ORDERS = 4;

    /** A node's placement with one more member, and what that adds. */
    private record Step(Placement placement, EvictionCost added) {}

    private final Planner planner;
    private final InterPodRules rules;
    private final Set<String> own;
    private final Predicate<String> mayHaveRoom;
    private final Map<String, Placement> placements = new LinkedHashMap<>();
    private final Map<String, List<Applicant>> seated = new HashMap<>();
    private final Map<String, Offer> offers = new HashMap<>();

    /** For a member like the last one. */
    private final Map<String, Optional<Step>> steps = new HashMap<>();

    GangEvictions(Planner planner, InterPodRules rules, Set<String> own, Predicate<String> mayHaveRoom) {
        this.mayHaveRoom = mayHaveRoom;
        this.planner = planner;
        this.rules = rules;
        this.own = own;
    }

    List<Placement> placements() {
        return List.copyOf(placements.values());
    }

    /** A member that finds no node goes first in the next try, with those like it, as another may have taken its only one. */
    boolean place(List<GangMember> members, List<String> nodes) {
        List<GangMember> order = members;
        for (int tries = 0; tries < MOST_ORDERS; tries++) {
            GangMember stuck = firstStuck(order, nodes);
            if (stuck == null || stuck.isLike(order.getFirst())) {
                return stuck == null;
            }
            order = order.stream()
                    .sorted(Comparator.comparing(member -> !member.isLike(stuck)))
                    .toList();
        }
        return false;
    }

    private @Nullable GangMember firstStuck(List<GangMember> members, List<String> nodes) {
        Stream.of(placements, seated, offers).forEach(Map::clear);
        rules.unseatAll();
        for (int i = 0; i < members.size(); i++) {
            GangMember member = members.get(i);
            if (i == 0 || !member.isLike(members.get(i - 1))) {
                steps.clear();
            }
            Step step = cheapest(member, nodes, rules.allowedFor(member.applicant()));
            if (step == null) {
                return member;
            }
            seat(member, step);
        }
        return null;
    }

    /** The nodes that may have room come first, and then those with the lowest priorities. */
    private @Nullable Step cheapest(GangMember member, List<String> nodes, Predicate<String> allowed) {
        Step best = null;
        int compared = 0;
        for (String node : nodes) {
            if (compared >= Planner.ENOUGH_NODES && !mayHaveRoom.test(node)) {
                break;
            }
            Step step = member.offer().includes(node) && allowed.test(node)
                    ? steps.computeIfAbsent(node, _ -> step(member, node)).orElse(null)
                    : null;
            if (step != null && step.added().violations() == 0 && !seated.containsKey(node)) {
                compared++;
            }
            if (step != null && (best == null || step.added().compareTo(best.added()) < 0)) {
                best = step;
                if (step.added().count() == 0) {
                    break;
                }
            }
        }
        return best;
    }

    private Optional<Step> step(GangMember member, String node) {
        List<Applicant> applicants = Stream.concat(
                        seated.getOrDefault(node, List.of()).stream(), Stream.of(member.applicant()))
                .toList();
        Set<String> before = placements.containsKey(node)
                ? requireNonNull(placements.get(node)).victimUids()
                : Set.of();
        List<Evictable> elsewhere = placements.values().stream()
                .filter(other -> !other.node().equals(node))
                .flatMap(other -> other.victims().stream())
                .filter(Evictable::isBudgeted)
                .toList();
        return planner.onNode(node, applicants, offerOn(node, member), own::contains, elsewhere, null)
                .map(placement -> new Step(
                        placement,
                        EvictionCost.of(
                                placement.victims().stream()
                                        .filter(victim ->
                                                !before.contains(victim.pod().uid()))
                                        .toList(),
                                elsewhere)));
    }

    /** kube-scheduler's victims for any of the node's members may have to go. */
    private Offer offerOn(String node, GangMember member) {
        var victims = new HashSet<>(offers.getOrDefault(node, Offer.NONE).victimsOn(node));
        victims.addAll(member.offer().victimsOn(node));
        return new Offer(Set.of(), Map.of(node, victims));
    }

    private void seat(GangMember member, Step step) {
        String node = step.placement().node();
        offers.put(node, offerOn(node, member));
        List<Applicant> there = seated.computeIfAbsent(node, _ -> new ArrayList<>());
        there.add(member.applicant());
        rules.seat(member.applicant(), node);
        // The step may have been made for an equal member.
        placements.put(
                node,
                new Placement(
                        node,
                        there.stream().map(Applicant::pod).toList(),
                        step.placement().victims()));
        steps.remove(node);
        if (step.placement().victims().stream().anyMatch(Evictable::isBudgeted)) {
            steps.values()
                    .removeIf(other -> other.stream()
                            .anyMatch(found -> found.added().violations() == 0
                                    && found.placement().victims().stream().anyMatch(Evictable::isBudgeted)));
        }
    }
}
