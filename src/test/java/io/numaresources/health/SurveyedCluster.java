package io.numaresources.health;

import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.numaresources.api.NodeResourceTopology;
import io.numaresources.placement.ClusterLedger;
import io.numaresources.placement.ExporterGroup;
import io.numaresources.placement.NodeFacts;
import io.numaresources.topology.NrtReader;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** A survey of a ledger whose one group takes every node, with a clock that tests move. */
final class SurveyedCluster {
    final ClusterLedger ledger = new ClusterLedger(ModelNode.EXPORTERS);
    final Survey survey = Survey.following(ledger);
    Instant now = ModelNode.START;

    SurveyedCluster() {
        group(false);
    }

    void group(boolean paused) {
        ledger.putGroup("all", Optional.of(new ExporterGroup("all", paused, Map.of(), List.of(), List.of())));
    }

    SurveyedCluster put(ModelNode... nodes) {
        for (ModelNode node : nodes) {
            node.objects().forEach(this::put);
        }
        return this;
    }

    SurveyedCluster put(HasMetadata object) {
        switch (object) {
            case Node node -> ledger.putNode(NodeFacts.of(node));
            case Pod pod -> ledger.putPod(ledger.facts(pod));
            case NodeResourceTopology report ->
                ledger.putReading(report.getMetadata().getName(), NrtReader.read(report));
            default -> throw new IllegalArgumentException(object.getKind());
        }
        return this;
    }

    /** Looks now, and again after the time has passed; returns what the second look found changed. */
    Set<String> after(int seconds) {
        survey.update(now);
        now = now.plusSeconds(seconds);
        return survey.update(now);
    }

    ClusterHealth health() {
        survey.update(now);
        return survey.health();
    }

    NodeHealth node(String name) {
        survey.update(now);
        return survey.node(name).orElseThrow();
    }

    /** For example "Warning PolicyNone SettingsDiffer". */
    String verdict(String name) {
        NodeHealth node = node(name);
        return node.state()
                + node.findings().stream()
                        .map(finding -> " " + finding.reason())
                        .collect(Collectors.joining());
    }

    Condition condition(String type) {
        return Conditions.find(TopologyConditions.of(health()), type).orElseThrow();
    }

    /** For example "False ReportMissing". */
    String status(String type) {
        return condition(type).getStatus() + " " + condition(type).getReason();
    }
}
