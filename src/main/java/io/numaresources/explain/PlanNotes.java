package io.numaresources.explain;

import io.fabric8.kubernetes.api.model.Pod;
import io.numaresources.k8s.PodName;
import io.numaresources.k8s.ShortText;
import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.scheduling.gang.GangCensus;
import io.numaresources.scheduling.gang.GangMember;
import io.numaresources.scheduling.gang.GangPlanner;
import io.numaresources.scheduling.planning.Applicant;
import io.numaresources.scheduling.planning.GangLabel;
import io.numaresources.scheduling.planning.Offer;
import io.numaresources.scheduling.planning.Placement;
import io.numaresources.scheduling.planning.Planner;
import io.numaresources.scheduling.planning.PodDetails;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** What {@code explain} says of a pod's preemption and of its gang, by the scheduler's own planners. */
record PlanNotes(ClusterSnapshot cluster, Pod given, Applicant applicant) {
    /** Starts each note on a gang that cannot start. */
    static final String WAITS = "It waits, as ";

    static List<String> of(Pod pod, PodInfo facts, boolean exists, boolean fits, ClusterSnapshot cluster) {
        var notes = new PlanNotes(cluster, pod, Applicant.of(pod, facts));
        if (notes.applicant.details().has(PodDetails.Feature.PREEMPTED)) {
            return List.of("It was preempted; its Event Preempted has the uid of the pod that needed its room.");
        }
        if (pod.getSpec().getNodeName() != null || !cluster.schedules(facts)) {
            return List.of();
        }
        GangLabel gang = notes.applicant.details().gang();
        Optional<String> ofGang = gang != null && exists ? notes.gang(gang) : Optional.empty();
        return ofGang.or(() -> fits ? Optional.empty() : notes.preemption()).stream()
                .flatMap(note -> Stream.concat(Stream.of(note), notes.lastAnswer().stream()))
                .toList();
    }

    /** The scheduler also knows kube-scheduler's own filters, every member's spec, and the tries that have failed. */
    private Optional<String> lastAnswer() {
        return PodHolds.lastAnswer(given).map(message -> "The scheduler last said: " + message);
    }

    private Optional<String> preemption() {
        PodInfo pod = applicant.pod();
        if (given.getSpec().getPriority() == null && given.getSpec().getPriorityClassName() != null) {
            return Optional.of("Whom it would preempt is told only for a pod of the cluster, which has its priority.");
        }
        boolean outranks =
                cluster.cache().pods().stream().anyMatch(other -> other.isLive() && other.priority() < pod.priority());
        if (!cluster.preempts() || !applicant.mayPreempt()) {
            return Optional.of(
                            applicant.mayPreempt()
                                    ? "It preempts nobody for a zone, as the scheduler's preemptionMode or image has that off."
                                    : "It preempts nobody, as its preemptionPolicy is Never.")
                    .filter(_ -> outranks);
        }
        return planner()
                .preempt(applicant, offer())
                .map(this::describe)
                .or(() -> outranks
                        ? Optional.of("It preempts nobody, as no pods of lower priority would make room for it.")
                        : Optional.empty());
    }

    private String describe(Placement plan) {
        if (!plan.victims().isEmpty()) {
            return "With priority %d it would preempt %s on %s, the cheapest victims with which the kubelet admits it, if its pod affinity, spread and ports allow that node.%s"
                    .formatted(
                            applicant.pod().priority(),
                            victims(List.of(plan)),
                            plan.node(),
                            plan.cost().violations() == 0
                                    ? ""
                                    : " That breaks a disruption budget, as every choice would.");
        }
        List<PodName> leaving = cluster.cache().snapshot(plan.node()).pods().stream()
                .filter(PodInfo::isEnding)
                .map(PodInfo::name)
                .toList();
        boolean preempted =
                leaving.stream().anyMatch(pod -> cluster.index().of(pod).has(PodDetails.Feature.PREEMPTED));
        return leaving.isEmpty()
                ? "It fits %s once that node has reported.".formatted(plan.node())
                : "It fits %s once the %s %s ended."
                        .formatted(
                                plan.node(),
                                preempted ? "preempted" : "terminating",
                                ShortText.some(leaving) + (leaving.size() == 1 ? " has" : " have"));
    }

    /** Only this pod's spec is at hand, so the other members are taken to have its rules and its choice of nodes. */
    private Optional<String> gang(GangLabel label) {
        GangCensus census =
                GangCensus.of(label.name(), cluster.evaluator().schedulerNames(), cluster.cache(), cluster.index());
        String fault = census.faults().get(applicant.uid());
        if (fault != null || census.needed() <= 1 || census.incomplete().isPresent()) {
            return Optional.ofNullable(fault).or(census::incomplete).map(why -> WAITS + why + ".");
        }
        Offer offer = offer();
        List<GangMember> members = census.pending().stream()
                .limit(census.needed())
                .map(pod -> GangMember.of(
                        new Applicant(
                                pod, cluster.index().of(pod.name()), applicant.constraints(), applicant.mayPreempt()),
                        offer,
                        cluster.cache()))
                .toList();
        var planner =
                new GangPlanner(cluster.cache(), cluster.evaluator(), cluster.index(), census, members, cluster.now());
        if (!(planner.plan() instanceof GangPlanner.Outcome.Blocked(String why))) {
            return Optional.of(
                    "The %d pods that its gang %s needs fit together, if all have this pod's choice of nodes and no volume or other pod is in the way."
                            .formatted(members.size(), label.name()));
        }
        return Optional.of(planner.planEvictions(planner())
                .filter(_ -> cluster.preempts())
                .map(plan -> victims(plan).isEmpty()
                        ? "Its gang %s fits once the pods that are terminating have ended.".formatted(label.name())
                        : "Its gang %s would preempt %s, and then fit as a whole, if no volume or other pod is in the way."
                                .formatted(label.name(), victims(plan)))
                .orElse(WAITS + why + "."));
    }

    private Offer offer() {
        return new Offer(Set.copyOf(cluster.facts().nodesFor(applicant)), Map.of());
    }

    private Planner planner() {
        return new Planner(cluster.cache(), cluster.evaluator(), cluster.index(), true, cluster.now());
    }

    private static String victims(List<Placement> plan) {
        return ShortText.some(plan.stream()
                .flatMap(placement -> placement.victimPods().stream())
                .map(PodInfo::name)
                .toList());
    }
}
