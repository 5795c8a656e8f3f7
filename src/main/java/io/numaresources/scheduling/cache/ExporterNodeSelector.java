package io.numaresources.scheduling.cache;

import io.fabric8.kubernetes.api.model.NodeSelectorTerm;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Toleration;
import io.fabric8.kubernetes.api.model.apps.DaemonSet;
import io.numaresources.api.ExporterSettings;
import io.numaresources.k8s.NodeMatching;
import io.numaresources.k8s.NodeSummary;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The nodes that an exporter DaemonSet is meant for, and so the nodes that should report.
 *
 * @param terms of the required node affinity, any one of which will do; empty for none
 */
public record ExporterNodeSelector(
        String name,
        boolean paused,
        Map<String, String> nodeSelector,
        List<NodeSelectorTerm> terms,
        List<Toleration> tolerations) {

    /** Empty for a DaemonSet that does not run our exporter. */
    public static Optional<ExporterNodeSelector> of(DaemonSet daemonSet) {
        PodSpec pod = daemonSet.getSpec().getTemplate().getSpec();
        List<NodeSelectorTerm> terms = NodeMatching.requiredTerms(pod);
        return ExporterSettings.in(pod)
                .map(settings -> new ExporterNodeSelector(
                        settings.group(), settings.paused(), pod.getNodeSelector(), terms, pod.getTolerations()))
                .findAny();
    }

    /** No taint takes a node out of its group, though one may keep the exporter off it. */
    public boolean covers(NodeSummary node) {
        return NodeMatching.selects(nodeSelector, terms, node.name(), node.labels());
    }
}
