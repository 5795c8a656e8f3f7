package io.numaresources.autoscaling;

import io.numaresources.api.Names;
import io.numaresources.api.SchedulerSpec;
import io.numaresources.k8s.NodeSummary;
import java.util.Optional;
import java.util.stream.Stream;

/** The node autoscalers that we can make aware of zones, and the words that each understands. */
public enum Autoscaler {
    /** It copies a node's labels to the nodes that it imagines, all but the hostname. */
    ClusterAutoscaler("cluster-autoscaler.kubernetes.io/scale-down-disabled", "kubernetes.io/hostname"),

    /** It passes over a pod that selects by hostname, so nodes get a label of ours. */
    Karpenter("karpenter.sh/do-not-disrupt", Names.PREFIX + "node");

    /** With the value true it keeps a node. */
    final String guardAnnotation;

    /** By this label a placeholder excludes single nodes. */
    final String nodeLabel;

    Autoscaler(String guardAnnotation, String nodeLabel) {
        this.guardAnnotation = guardAnnotation;
        this.nodeLabel = nodeLabel;
    }

    public static Optional<Autoscaler> of(SchedulerSpec spec) {
        return Stream.of(values())
                .filter(each -> each.name().equals(spec.autoscaler()))
                .findAny();
    }

    String labelOf(NodeSummary node) {
        return this == Karpenter ? node.uid() : node.labels().getOrDefault(nodeLabel, node.name());
    }
}
