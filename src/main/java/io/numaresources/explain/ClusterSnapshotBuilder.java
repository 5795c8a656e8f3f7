package io.numaresources.explain;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.NodeSelectorRequirement;
import io.fabric8.kubernetes.api.model.NodeSelectorTerm;
import io.fabric8.kubernetes.api.model.PersistentVolume;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.TolerationBuilder;
import io.fabric8.kubernetes.api.model.apps.DaemonSet;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import io.fabric8.kubernetes.api.model.resource.v1.DeviceClass;
import io.numaresources.api.ExporterSettings;
import io.numaresources.api.ExtenderSettings;
import io.numaresources.api.NUMAResourcesScheduler;
import io.numaresources.api.Names;
import io.numaresources.api.NodeResourceTopology;
import io.numaresources.api.SchedulerSpec;
import io.numaresources.compat.ProfileParser;
import io.numaresources.health.Conditions;
import io.numaresources.health.nodes.NodeHealthTracker;
import io.numaresources.k8s.NodeSummary;
import io.numaresources.k8s.PodName;
import io.numaresources.kubelet.pod.PodDemand;
import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.model.report.NrtReader;
import io.numaresources.model.report.ParsedTopology;
import io.numaresources.model.report.Report;
import io.numaresources.scheduling.NodeEvaluator;
import io.numaresources.scheduling.cache.ExporterNodeSelector;
import io.numaresources.scheduling.cache.SchedulerCache;
import io.numaresources.scheduling.planning.Applicant;
import io.numaresources.scheduling.planning.PlanningIndex;
import io.numaresources.scheduling.planning.PodConstraints;
import io.numaresources.whatif.ClusterFacts;
import io.numaresources.whatif.NodeRules;
import io.numaresources.whatif.Volumes;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The builder of a {@link ClusterSnapshot}. It takes objects in any order, keeps only what the cache needs, and fills
 * in for the kinds that a dump omits.
 */
public final class ClusterSnapshotBuilder {
    private record Group(String name, boolean paused) {}

    private final List<NodeSummary> nodes = new ArrayList<>();
    private final List<PodInfo> pods = new ArrayList<>();
    private final List<Event> events = new ArrayList<>();
    private final Map<String, ParsedTopology> readings = new HashMap<>();
    private final Map<String, ExporterNodeSelector> daemonSets = new HashMap<>();
    private final Map<Group, List<String>> nodesOfExporterPods = new HashMap<>();
    private final Set<String> servedByDra = new HashSet<>();
    private @Nullable String exporterNamespace;
    private final PlanningIndex index = new PlanningIndex();
    private final Map<PodName, Applicant> applicants = new HashMap<>();
    private final Map<PodConstraints, PodConstraints> sharedConstraints = new HashMap<>();
    private final Map<PodDemand, PodDemand> sharedDemands = new HashMap<>();
    private final Volumes volumes = new Volumes();
    private Optional<String> outage = Optional.empty();
    private SchedulerSpec spec = SchedulerSpec.EMPTY;

    /** Passes over kinds that do not matter, and throws on an object that makes no sense. */
    public void add(HasMetadata object) {
        String name = object.getMetadata().getName();
        switch (object) {
            case Node node -> nodes.add(NodeSummary.of(node));
            case NodeResourceTopology report -> readings.put(name, NrtReader.read(report));
            case DeviceClass devices
            when devices.getSpec() != null && devices.getSpec().getExtendedResourceName() != null ->
                servedByDra.add(devices.getSpec().getExtendedResourceName());
            case PodDisruptionBudget budget -> index.budgets().put(budget);
            case GenericKubernetesResource group
            when group.getApiVersion().startsWith("scheduling.x-k8s.io/") -> index.putPodGroup(group);
            case PersistentVolumeClaim claim -> volumes.put(claim);
            case PersistentVolume volume -> volumes.put(volume);
            case Event event -> events.add(event);
            case Pod pod -> {
                PodInfo facts = PodInfo.of(pod, demand -> sharedDemands.computeIfAbsent(demand, Function.identity()));
                Applicant own = Applicant.of(
                        pod, facts, rules -> sharedConstraints.computeIfAbsent(rules, Function.identity()));
                pods.add(facts);
                index.put(facts.name(), own.details());
                applicants.put(facts.name(), own);
                noteExporter(pod);
            }
            case DaemonSet set
            when isExporters(set) ->
                ExporterNodeSelector.of(set).ifPresent(group -> {
                    daemonSets.put(name, group);
                    exporterNamespace = set.getMetadata().getNamespace();
                });
            case NUMAResourcesScheduler scheduler -> {
                spec = scheduler.specOrEmpty();
                outage = Optional.ofNullable(scheduler.getStatus())
                        .flatMap(status -> Conditions.find(status.conditions(), Conditions.AVAILABLE))
                        .filter(available -> !Conditions.isTrue(available))
                        .map(Condition::getMessage);
            }
            default -> {}
        }
    }

    public ClusterSnapshot build(Instant now) {
        var assumptions = new ArrayList<String>();
        var cache = new SchedulerCache(requireNonNullElse(exporterNamespace, ""));
        nodes.forEach(cache::putNode);
        pods.forEach(cache::putPod);
        readings.forEach(cache::putTopology);
        daemonSets.forEach((name, group) -> cache.putGroup(name, Optional.of(group)));
        if (daemonSets.isEmpty()) {
            nodesOfExporterPods.forEach((group, members) -> standInForDaemonSet(cache, group, members));
        }
        if (pods.isEmpty()) {
            assumptions.add("No pod was found, so only what the reports show is counted.");
        }
        NodeHealthTracker tracker = NodeHealthTracker.once(cache);
        events.forEach(tracker.kills()::putEvent);
        if (exporterNamespace == null && standInForExporters(cache)) {
            assumptions.add("No exporter pod was found, so each report is taken to be current.");
        }
        tracker.update(now);
        ExtenderSettings settings = ProfileParser.lenient(spec);
        return new ClusterSnapshot(
                new ClusterFacts(
                        cache, index, applicants, new NodeRules(Set.copyOf(servedByDra), volumes), settings, now),
                new NodeEvaluator(cache, settings),
                tracker.health(),
                outage,
                assumptions);
    }

    private static boolean isExporters(HasMetadata object) {
        return Names.hasExporterLabel(object.getMetadata().getLabels());
    }

    private void noteExporter(Pod pod) {
        if (!isExporters(pod) || pod.getSpec().getNodeName() == null) {
            return;
        }
        ExporterSettings.in(pod.getSpec()).forEach(settings -> {
            nodesOfExporterPods
                    .computeIfAbsent(new Group(settings.group(), settings.paused()), _ -> new ArrayList<>())
                    .add(pod.getSpec().getNodeName());
            exporterNamespace =
                    requireNonNullElse(exporterNamespace, pod.getMetadata().getNamespace());
        });
    }

    /** Gives each node with a report of ours a group and a Ready exporter. Returns whether there was one. */
    private boolean standInForExporters(SchedulerCache cache) {
        var groups = new HashMap<String, List<String>>();
        readings.forEach((node, reading) -> {
            if (reading instanceof Report report) {
                groups.computeIfAbsent(report.group(), _ -> new ArrayList<>()).add(node);
                cache.putPod(cache.facts(readyExporter(node)));
            }
        });
        groups.forEach((name, members) -> standInForDaemonSet(cache, new Group(name, false), members));
        return !groups.isEmpty();
    }

    private static Pod readyExporter(String node) {
        return new PodBuilder()
                .withNewMetadata()
                .withName("exporter of " + node)
                .withUid("exporter of " + node)
                .addToLabels(Names.EXPORTER_LABEL, Names.EXPORTER_LABEL_VALUE)
                .endMetadata()
                .withNewSpec()
                .withNodeName(node)
                .endSpec()
                .withNewStatus()
                .withPhase("Running")
                .addNewCondition()
                .withType("Ready")
                .withStatus("True")
                .endCondition()
                .endStatus()
                .build();
    }

    private static void standInForDaemonSet(SchedulerCache cache, Group group, List<String> members) {
        var byName = new NodeSelectorRequirement("metadata.name", "In", members);
        cache.putGroup(
                group.toString(),
                Optional.of(new ExporterNodeSelector(
                        group.name(),
                        group.paused(),
                        Map.of(),
                        List.of(new NodeSelectorTerm(List.of(), List.of(byName))),
                        List.of(new TolerationBuilder().withOperator("Exists").build()))));
    }
}
