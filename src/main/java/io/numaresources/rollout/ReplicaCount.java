package io.numaresources.rollout;

import io.fabric8.kubernetes.api.model.PodSpec;
import io.numaresources.api.Defaults;
import io.numaresources.api.SchedulerSpec;
import io.numaresources.k8s.NodeMatching;
import io.numaresources.k8s.NodeSummary;
import io.numaresources.render.scheduler.Revision;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The number of scheduler pods to run. */
final class ReplicaCount {

    private ReplicaCount() {}

    static int of(ObservedState observed, Revision running, @Nullable Revision lastGood) {
        SchedulerSpec spec = observed.resource().specOrEmpty();
        Integer asked = spec.replicas() == null || spec.replicas() < 0 ? null : spec.replicas();
        Integer inherited = lastGood == null ? null : lastGood.content().inheritedReplicas();
        // More of an inherited scheduler, which may have no leader election, would all schedule at once.
        if (inherited != null && (running.inherited() || inherited > 0) && !Objects.equals(asked, 0)) {
            return inherited;
        }
        if (asked != null) {
            return asked;
        }
        PodSpec pod = running.content().template().getSpec();
        Set<String> hosts = observed.schedulerPods().stream()
                .map(other -> other.getSpec().getNodeName())
                .collect(Collectors.toSet());
        long nodes = observed.nodes().stream()
                .filter(node -> canRunOn(node, pod, hosts.contains(node.name())))
                .limit(Defaults.MOST_REPLICAS)
                .count();
        return Math.max(1, (int) nodes);
    }

    /** A node that is cordoned or in trouble counts while a pod is there, so that this alone stops no scheduler. */
    private static boolean canRunOn(NodeSummary node, PodSpec pod, boolean hostsOne) {
        return NodeMatching.selects(pod, node.name(), node.labels())
                && node.taints().stream()
                        .allMatch(taint -> (hostsOne && NodeMatching.isTransient(taint))
                                || NodeMatching.allows(taint, pod.getTolerations()));
    }
}
