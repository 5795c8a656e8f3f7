package io.numaresources.explain;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.NodeSelectorRequirement;
import io.fabric8.kubernetes.api.model.NodeSelectorTerm;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.TolerationBuilder;
import io.fabric8.kubernetes.api.model.apps.DaemonSet;
import io.fabric8.kubernetes.api.model.resource.v1.DeviceClass;
import io.numaresources.api.ExporterSettings;
import io.numaresources.api.ExtenderSettings;
import io.numaresources.api.NUMAResourcesScheduler;
import io.numaresources.api.Names;
import io.numaresources.api.NodeResourceTopology;
import io.numaresources.health.Survey;
import io.numaresources.placement.ClusterLedger;
import io.numaresources.placement.ExporterGroup;
import io.numaresources.placement.NodeFacts;
import io.numaresources.placement.Placer;
import io.numaresources.placement.PodFacts;
import io.numaresources.topology.NrtReader;
import io.numaresources.topology.Reading;
import io.numaresources.topology.Report;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Gathers objects in any order, keeping only what the ledger needs, and stands in for the kinds that a dump omits. */
public final class SnapshotBuilder {
    private record Group(String name, boolean paused) {}

    private final List<NodeFacts> nodes = new ArrayList<>();
    private final List<PodFacts> pods = new ArrayList<>();
    private final List<Event> events = new ArrayList<>();
    private final Map<String, Reading> readings = new HashMap<>();
    private final Map<String, ExporterGroup> daemonSets = new HashMap<>();
    private final Map<Group, List<String>> nodesOfExporterPods = new HashMap<>();
    private final Set<String> servedByDra = new HashSet<>();
    private @Nullable String exporterNamespace;
    private String schedulerName = "topo-aware-scheduler";
    private boolean requireRestartSafety;

    /** Passes over kinds that do not matter, and throws on an object that makes no sense. */
    public void add(HasMetadata object) {
        String name = object.getMetadata().getName();
        switch (object) {
            case Node node -> nodes.add(NodeFacts.of(node));
            case NodeResourceTopology report -> readings.put(name, NrtReader.read(report));
            case DeviceClass devices
            when devices.getSpec() != null && devices.getSpec().getExtendedResourceName() != null ->
                servedByDra.add(devices.getSpec().getExtendedResourceName());
            case Event event -> events.add(event);
            case Pod pod -> {
                pods.add(PodFacts.of(pod));
                noteExporter(pod);
            }
            case DaemonSet set
            when isExporters(set) ->
                ExporterGroup.of(set).ifPresent(group -> {
                    daemonSets.put(name, group);
                    exporterNamespace = set.getMetadata().getNamespace();
                });
            case NUMAResourcesScheduler scheduler
            when scheduler.getSpec() != null -> {
                String asked = scheduler.getSpec().schedulerName();
                schedulerName = asked == null || asked.isEmpty() ? schedulerName : asked;
                requireRestartSafety = "Require".equals(scheduler.getSpec().restartSafety());
            }
            default -> {}
        }
    }

    public Snapshot build(Instant now) {
        var assumptions = new ArrayList<String>();
        var ledger = new ClusterLedger(requireNonNullElse(exporterNamespace, ""));
        nodes.forEach(ledger::putNode);
        pods.forEach(ledger::putPod);
        readings.forEach(ledger::putReading);
        daemonSets.forEach((name, group) -> ledger.putGroup(name, Optional.of(group)));
        if (daemonSets.isEmpty()) {
            nodesOfExporterPods.forEach((group, members) -> standInForDaemonSet(ledger, group, members));
        }
        if (pods.isEmpty()) {
            assumptions.add("No pod was found, so only what the reports show is counted.");
        }
        Survey survey = Survey.once(ledger);
        events.forEach(survey.kills()::putEvent);
        if (exporterNamespace == null && standInForExporters(ledger)) {
            assumptions.add("No exporter pod was found, so each report is taken to be current.");
        }
        survey.update(now);
        var settings = new ExtenderSettings(
                schedulerName,
                "",
                ExtenderSettings.Strategy.LeastAllocated,
                Map.of(),
                requireRestartSafety,
                false,
                false);
        return new Snapshot(
                ledger,
                new Placer(ledger, settings),
                schedulerName,
                survey.health(),
                Set.copyOf(servedByDra),
                now,
                assumptions);
    }

    private static boolean isExporters(HasMetadata object) {
        return Names.EXPORTER_LABEL_VALUE.equals(
                object.getMetadata().getLabels().get(Names.EXPORTER_LABEL));
    }

    private void noteExporter(Pod pod) {
        if (!isExporters(pod) || pod.getSpec().getNodeName() == null) {
            return;
        }
        pod.getSpec().getContainers().stream()
                .flatMap(container -> container.getEnv().stream())
                .filter(variable -> ExporterSettings.VARIABLE.equals(variable.getName()))
                .map(variable -> ExporterSettings.fromJson(variable.getValue()))
                .forEach(settings -> {
                    nodesOfExporterPods
                            .computeIfAbsent(new Group(settings.group(), settings.paused()), _ -> new ArrayList<>())
                            .add(pod.getSpec().getNodeName());
                    exporterNamespace = requireNonNullElse(
                            exporterNamespace, pod.getMetadata().getNamespace());
                });
    }

    /** Gives each node with a report of ours a group and a Ready exporter. Returns whether there was one. */
    private boolean standInForExporters(ClusterLedger ledger) {
        var groups = new HashMap<String, List<String>>();
        readings.forEach((node, reading) -> {
            if (reading instanceof Report report) {
                groups.computeIfAbsent(report.group(), _ -> new ArrayList<>()).add(node);
                ledger.putPod(ledger.facts(readyExporter(node)));
            }
        });
        groups.forEach((name, members) -> standInForDaemonSet(ledger, new Group(name, false), members));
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

    private static void standInForDaemonSet(ClusterLedger ledger, Group group, List<String> members) {
        var byName = new NodeSelectorRequirement("metadata.name", "In", members);
        ledger.putGroup(
                group.toString(),
                Optional.of(new ExporterGroup(
                        group.name(),
                        group.paused(),
                        Map.of(),
                        List.of(new NodeSelectorTerm(List.of(), List.of(byName))),
                        List.of(new TolerationBuilder().withOperator("Exists").build()))));
    }
}
