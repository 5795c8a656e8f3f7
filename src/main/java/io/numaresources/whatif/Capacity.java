package io.numaresources.whatif;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.numaresources.k8s.PodName;
import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.scheduling.planning.Applicant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How many pods of a workload fit beside what runs and beside the other workloads of its file.
 *
 * @param nodes how many of those that fit go to each
 * @param more how many more of this workload alone would fit once all have been placed; null if that was not counted
 * @param atLeast whether the count of those stopped before the room ran out
 * @param limit what keeps the next pod out
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Capacity(
        String subject,
        int replicas,
        int fit,
        Map<String, Integer> nodes,
        @Nullable Integer more,
        boolean atLeast,
        @Nullable String limit) {
    /** The most replicas of one file, and the most further pods that are counted for it. */
    public static final int MOST_PODS = 20_000;

    public static List<Capacity> of(ClusterFacts cluster, List<Workload> workloads, boolean countMore) {
        var placer = new Placer(cluster);
        var outcomes = new ArrayList<Placer.Outcome>();
        var replicas = new ArrayList<Applicant>();
        var workloadOf = new HashMap<PodName, Integer>();
        List<Applicant> templates = workloads.stream()
                .map(workload -> Applicant.of(workload.pod(), cluster.cache().facts(workload.pod())))
                .toList();
        for (int i = 0; i < workloads.size(); i++) {
            Workload workload = workloads.get(i);
            Applicant template = templates.get(i);
            List<String> nodes = workload.onEachNode() ? placer.offer(template) : List.of();
            Optional<String> held = cluster.holdOn(template.pod(), false);
            boolean told = false;
            for (int copy = 0; copy < (workload.onEachNode() ? nodes.size() : workload.replicas()); copy++) {
                // No pod of a cluster has such a name.
                Applicant pod = template.another("%s (new pod %d)".formatted(workload.name(), workloadOf.size() + 1));
                workloadOf.put(pod.pod().name(), i);
                if (held.isPresent()) {
                    outcomes.add(new Placer.Outcome(pod, null, held.get()));
                } else if (workload.onEachNode()) {
                    String node = nodes.get(copy);
                    PodInfo running = placer.place(pod, List.of(node)).orElse(null);
                    outcomes.add(new Placer.Outcome(
                            pod,
                            running,
                            running != null || told
                                    ? null
                                    : "it does not fit %s: %s".formatted(node, placer.whyNot(pod, node::equals))));
                    told |= running == null;
                } else {
                    replicas.add(pod);
                }
            }
        }
        outcomes.addAll(WholeGangs.only(placer.placeAll(replicas, _ -> true, true), placer, cluster));
        Map<Integer, List<Placer.Outcome>> byWorkload = outcomes.stream()
                .collect(Collectors.groupingBy(
                        outcome -> workloadOf.getOrDefault(outcome.pod().pod().name(), 0)));
        var answers = new ArrayList<Capacity>();
        for (int i = 0; i < workloads.size(); i++) {
            Capacity wanted = wanted(workloads.get(i), byWorkload.getOrDefault(i, List.of()));
            answers.add(
                    countMore && wanted.allFit() && !workloads.get(i).onEachNode()
                            ? wanted.withMore(
                                    placer,
                                    templates.get(i),
                                    workloads.get(i).name(),
                                    Math.max(1, MOST_PODS / workloads.size()))
                            : wanted);
        }
        return answers;
    }

    private static Capacity wanted(Workload workload, List<Placer.Outcome> outcomes) {
        var nodes = new TreeMap<String, Integer>();
        outcomes.stream()
                .flatMap(outcome -> Stream.ofNullable(outcome.running()))
                .forEach(pod -> nodes.merge(pod.node(), 1, Integer::sum));
        return new Capacity(
                workload.subject(),
                outcomes.size(),
                nodes.values().stream().reduce(0, Integer::sum),
                nodes,
                null,
                false,
                outcomes.stream()
                        .flatMap(outcome -> Stream.ofNullable(outcome.reason()))
                        .findFirst()
                        .orElse(null));
    }

    /** Like pods fill a node to the same count in any order, so one node is filled after another. */
    private Capacity withMore(Placer placer, Applicant template, String name, int most) {
        var placed = new ArrayList<Placer.Outcome>();
        for (int before = -1; before != placed.size() && placed.size() < most; ) {
            before = placed.size();
            for (String node : placer.offer(template)) {
                for (boolean room = true; room && placed.size() < most; ) {
                    Applicant pod = template.another("%s (further pod %d)".formatted(name, placed.size() + 1));
                    Optional<PodInfo> running = placer.place(pod, List.of(node));
                    running.ifPresent(started -> placed.add(new Placer.Outcome(pod, started, null)));
                    room = running.isPresent();
                }
            }
        }
        boolean stopped = placed.size() == most;
        String next = stopped ? null : placer.whyNot(template.another("the next pod"), _ -> true);
        placer.undo(placed);
        return new Capacity(subject, replicas, fit, nodes, placed.size(), stopped, next);
    }

    public boolean allFit() {
        return fit == replicas;
    }
}
