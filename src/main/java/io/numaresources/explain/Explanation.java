package io.numaresources.explain;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.Pod;
import io.numaresources.health.nodes.RestartImpact;
import io.numaresources.kubelet.ErrorWording;
import io.numaresources.kubelet.pod.PodDemand;
import io.numaresources.kubelet.pod.PodInfo;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What `kubectl numa explain` tells of a pod.
 *
 * @param hasNode whether it is bound already, so that the verdicts are for another pod like it
 * @param nodes those that it fits first, then the closest
 */
public record Explanation(
        String subject, String requests, boolean hasNode, List<String> notes, List<NodeVerdict> nodes) {
    /** Throws IllegalArgumentException if a quantity is malformed. */
    public static Explanation of(String subject, Pod pod, ClusterSnapshot cluster) {
        PodInfo facts = PodInfo.of(pod);
        boolean exists = !facts.uid().isEmpty()
                && cluster.cache()
                        .pod(facts.name())
                        .filter(known -> known.uid().equals(facts.uid()))
                        .isPresent();
        boolean hasNode = exists && pod.getSpec().getNodeName() != null;
        var notes = new ArrayList<String>();
        if (hasNode) {
            notes.add(fate(facts, cluster));
        } else if (pod.getSpec().getNodeName() != null) {
            notes.add("It sets nodeName, so no scheduler checks it.");
        }
        if (!cluster.schedules(facts) && facts.demand().needsAlignment()) {
            notes.add("Its scheduler does not check NUMA zones; set schedulerName: " + cluster.schedulerName() + ".");
        }
        sharing(facts.demand()).ifPresent(notes::add);
        facts.demand().whole().extended().keySet().stream()
                .filter(cluster.facts().nodeRules().servedByDra()::contains)
                .sorted()
                .forEach(resource -> notes.add(
                        "Where no device plugin offers %s, DRA serves it; whether a device is free there is not checked."
                                .formatted(resource)));
        notes.addAll(unknownFields(pod));
        facts.demand().unmodelled().forEach(what -> notes.add("The verdicts are conservative: " + what + "."));
        List<NodeVerdict> verdicts = new Explainer(cluster, pod).verdicts();
        notes.addAll(0, PlanNotes.of(pod, facts, exists, verdicts.stream().anyMatch(NodeVerdict::fits), cluster));
        return new Explanation(subject, requests(facts.demand()), hasNode, notes, verdicts);
    }

    public long fitting() {
        return nodes.stream().filter(NodeVerdict::fits).count();
    }

    private static String requests(PodDemand demand) {
        List<String> phrases = demand.requests().entrySet().stream()
                .filter(request -> request.getValue() > 0 && !request.getKey().equals("pods"))
                .sorted(Map.Entry.comparingByKey(Amounts.IN_ORDER))
                .map(request -> Amounts.request(request.getKey(), request.getValue()))
                .toList();
        return phrases.isEmpty() ? "nothing" : ErrorWording.list(phrases);
    }

    private static String fate(PodInfo pod, ClusterSnapshot cluster) {
        if (isAmong(pod, cluster.health().killedByRestart())) {
            return "It did not finish, whatever its phase: the kubelet of %s restarted and killed it, as %s."
                    .formatted(pod.node(), RestartImpact.RISK);
        }
        if (pod.rejection() != null) {
            return "The kubelet of %s refused it with %s.".formatted(pod.node(), pod.rejection());
        }
        if (!pod.isLive()) {
            return "It has ended, on " + pod.node() + ".";
        }
        String zones = cluster.cache().node(pod.node()).map(PodAllocation::allOn).orElse(List.of()).stream()
                .filter(holder -> holder.pod().equals(pod.name().toString()))
                .flatMap(holder -> holder.zones().stream())
                .map(String::valueOf)
                .collect(Collectors.joining(","));
        return "It is on %s%s.%s"
                .formatted(
                        pod.node(),
                        zones.isEmpty() ? "" : (zones.contains(",") ? ", across zones " : ", in zone ") + zones,
                        isAmong(pod, cluster.health().atRestartRisk())
                                ? " A kubelet restart would kill it: " + RestartImpact.RISK + "."
                                : "");
    }

    private static boolean isAmong(PodInfo pod, List<RestartImpact.Victim> victims) {
        return victims.stream().anyMatch(victim -> victim.uid().equals(pod.uid()));
    }

    private static Optional<String> sharing(PodDemand demand) {
        if (!demand.guaranteed()) {
            return Optional.of("It is not Guaranteed, so its CPUs and memory are not aligned. For that, give every"
                    + " container requests equal to its limits.");
        }
        if (demand.podLevel() != null) {
            return Optional.of("It has pod-level resources, which a kubelet from 1.34 on aligns only with the"
                    + " PodLevelResourceManagers feature gate.");
        }
        return demand.whole().exclusiveCpus() == 0
                ? Optional.of("No container asks for whole CPUs, so it runs on the shared ones.")
                : Optional.empty();
    }

    /** A misspelt "limits" would otherwise pass for a pod that asks for nothing. */
    private static List<String> unknownFields(Pod pod) {
        return Stream.concat(pod.getSpec().getInitContainers().stream(), pod.getSpec().getContainers().stream())
                .flatMap(container -> unknownFields(container)
                        .map(field -> "The unknown field \"%s\" of the container %s is ignored."
                                .formatted(field, container.getName())))
                .toList();
    }

    private static Stream<String> unknownFields(Container container) {
        return Stream.concat(
                container.getAdditionalProperties().keySet().stream(),
                Stream.ofNullable(container.getResources())
                        .flatMap(resources -> resources.getAdditionalProperties().keySet().stream()));
    }
}
