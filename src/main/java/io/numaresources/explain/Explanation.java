package io.numaresources.explain;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.Pod;
import io.numaresources.api.Names;
import io.numaresources.health.nodes.RestartImpact;
import io.numaresources.kubelet.ErrorWording;
import io.numaresources.kubelet.pod.PodDemand;
import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.kubelet.pod.PodMetadata;
import io.numaresources.kubelet.pod.ZonePolicy;
import io.numaresources.scheduling.cache.ContainerZones;
import io.numaresources.whatif.Capacity;
import io.numaresources.whatif.MoveSearch;
import io.numaresources.whatif.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What `kubectl numa explain` tells of a pod.
 *
 * @param hasNode whether it is bound already, so that the verdicts are for another pod like it
 * @param held what keeps it Pending whatever room there is
 * @param nodes those that it fits first, then the closest
 * @param makeRoom for a pod that fits nowhere
 * @param together how many of its replicas fit beside the other pods of its file
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Explanation(
        String subject,
        String requests,
        boolean hasNode,
        @Nullable String held,
        List<String> notes,
        List<NodeVerdict> nodes,
        MoveSearch.@Nullable Advice makeRoom,
        @Nullable Capacity together) {
    private static final Set<String> KNOWN_ANNOTATIONS = Set.of(
            ZonePolicy.TOPOLOGY_ANNOTATION,
            ZonePolicy.ANTI_AFFINITY_ANNOTATION,
            ZonePolicy.PLACEHOLDER_ANNOTATION,
            PodMetadata.ZONES_ANNOTATION,
            PodInfo.BOUND_ANNOTATION,
            Names.RETRY_REQUESTED);

    /** For each workload of a file. The verdicts on the nodes are for each pod alone, and so name no CPUs unless there is just one. */
    public static List<Explanation> of(List<Workload> workloads, ClusterSnapshot cluster) {
        boolean several = workloads.size() > 1
                || workloads.getFirst().replicas() > 1
                || workloads.getFirst().onEachNode();
        List<Capacity> together = several ? Capacity.of(cluster.facts(), workloads, false) : List.of();
        return IntStream.range(0, workloads.size())
                .mapToObj(i -> of(
                        workloads.get(i).subject(), workloads.get(i).pod(), cluster, several ? together.get(i) : null))
                .toList();
    }

    /** Throws IllegalArgumentException if a quantity is malformed. */
    public static Explanation of(String subject, Pod pod, ClusterSnapshot cluster) {
        return of(subject, pod, cluster, null);
    }

    private static Explanation of(String subject, Pod pod, ClusterSnapshot cluster, @Nullable Capacity together) {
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
        pod.getMetadata().getAnnotations().keySet().stream()
                .filter(key -> key.startsWith(Names.PREFIX) && !KNOWN_ANNOTATIONS.contains(key))
                .forEach(key -> notes.add("The unknown annotation %s is ignored.".formatted(key)));
        facts.demand().unmodelled().forEach(what -> notes.add("The verdicts are conservative: " + what + "."));
        var explainer = new Explainer(cluster, pod, together == null);
        List<NodeVerdict> verdicts = explainer.verdicts();
        boolean fits = verdicts.stream().anyMatch(NodeVerdict::fits);
        notes.addAll(0, PlanNotes.of(pod, facts, exists, fits, cluster));
        String held = PodHolds.of(pod, facts, exists, fits, cluster)
                .or(() -> notes.stream()
                        .filter(note -> note.startsWith(PlanNotes.WAITS))
                        .findFirst())
                .orElse(null);
        notes.remove(held);
        return new Explanation(
                subject,
                requests(facts.demand()),
                hasNode,
                held,
                notes,
                verdicts,
                fits || hasNode ? null : explainer.movesToFit().orElse(null),
                together);
    }

    /** Whether nothing is in its way. */
    public boolean passes() {
        return hasNode || (held == null && (together != null ? together.allFit() : fitting() > 0));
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
        return "It is on %s%s%s.%s"
                .formatted(
                        pod.node(),
                        zones.isEmpty() ? "" : (zones.contains(",") ? ", across zones " : ", in zone ") + zones,
                        PodAllocation.byContainer(cluster.cache()
                                .node(pod.node())
                                .map(node -> ContainerZones.reported(pod, node))
                                .orElse(Map.of())),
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
