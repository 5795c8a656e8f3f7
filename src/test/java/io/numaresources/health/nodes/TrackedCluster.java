package io.numaresources.health.nodes;

import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.numaresources.api.NodeResourceTopology;
import io.numaresources.health.Conditions;
import io.numaresources.k8s.NodeSummary;
import io.numaresources.model.report.NrtReader;
import io.numaresources.scheduling.cache.ExporterNodeSelector;
import io.numaresources.scheduling.cache.SchedulerCache;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** A survey of a cache whose one group takes every node, with a clock that tests move. */
final class TrackedCluster {
    final SchedulerCache cache = new SchedulerCache(ModelNode.EXPORTERS);
    final NodeHealthTracker tracker = NodeHealthTracker.following(cache);
    Instant now = ModelNode.START;

    TrackedCluster() {
        group(false);
    }

    void group(boolean paused) {
        cache.putGroup("all", Optional.of(new ExporterNodeSelector("all", paused, Map.of(), List.of(), List.of())));
    }

    TrackedCluster put(ModelNode... nodes) {
        for (ModelNode node : nodes) {
            node.objects().forEach(this::put);
        }
        return this;
    }

    TrackedCluster put(HasMetadata object) {
        switch (object) {
            case Node node -> cache.putNode(NodeSummary.of(node));
            case Pod pod -> cache.putPod(cache.facts(pod));
            case NodeResourceTopology report ->
                cache.putTopology(report.getMetadata().getName(), NrtReader.read(report));
            default -> throw new IllegalArgumentException(object.getKind());
        }
        return this;
    }

    /** Looks now, and again after the time has passed; returns what the second look found changed. */
    Set<String> after(int seconds) {
        tracker.update(now);
        now = now.plusSeconds(seconds);
        return tracker.update(now);
    }

    ClusterHealth health() {
        tracker.update(now);
        return tracker.health();
    }

    NodeHealth node(String name) {
        tracker.update(now);
        return tracker.node(name).orElseThrow();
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
