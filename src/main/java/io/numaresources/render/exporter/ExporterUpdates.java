package io.numaresources.render.exporter;

import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.apps.DaemonSet;
import io.fabric8.kubernetes.api.model.apps.DaemonSetUpdateStrategy;
import io.fabric8.kubernetes.api.model.apps.RollingUpdateDaemonSet;
import io.numaresources.api.Names;
import io.numaresources.health.exporters.ExporterProgress;
import io.numaresources.k8s.NodeSummary;
import io.numaresources.kubelet.NodeResourcesFit;
import io.numaresources.kubelet.pod.PodDemand;
import io.numaresources.render.Digest;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The update strategy of an exporter DaemonSet. */
public final class ExporterUpdates {
    private static final String TEMPLATE = Names.PREFIX + "template-hash";
    private static final IntOrString SOME = new IntOrString("10%");
    private static final IntOrString NONE = new IntOrString(0);

    /** The old exporter runs until the new one is Ready, so the node stays open. */
    static final DaemonSetUpdateStrategy SURGE = rolling(SOME, NONE);

    static final DaemonSetUpdateStrategy STOP_FIRST = rolling(NONE, SOME);

    private ExporterUpdates() {}

    /**
     * Gives the DaemonSet a surge, unless some node has no room for it: exporters are critical pods, so a second one would
     * preempt a workload. The choice follows the nodes only during an update, as each change would show in status.
     *
     * @param nodes those that do not have two exporters already
     * @param requested what the pods on a node request, by the node's name
     */
    public static void choose(
            DaemonSet rendered,
            @Nullable DaemonSet live,
            List<NodeSummary> nodes,
            Function<String, Map<String, Long>> requested) {
        String template = Digest.of(List.of(rendered.getSpec().getTemplate()));
        rendered.getMetadata().getAnnotations().put(TEMPLATE, template);
        boolean atRest = live != null
                && template.equals(live.getMetadata().getAnnotations().get(TEMPLATE))
                && !ExporterProgress.of(live).isUpdating();
        rendered.getSpec()
                .setUpdateStrategy(
                        live != null && atRest
                                ? live.getSpec().getUpdateStrategy()
                                : strategy(rendered, nodes, requested));
    }

    private static DaemonSetUpdateStrategy strategy(
            DaemonSet rendered, List<NodeSummary> nodes, Function<String, Map<String, Long>> requested) {
        PodDemand exporter = PodDemand.of(new PodBuilder()
                .withSpec(rendered.getSpec().getTemplate().getSpec())
                .build());
        return nodes.stream()
                        .allMatch(node -> NodeResourcesFit.check(
                                        node.allocatable(), requested.apply(node.name()), exporter)
                                .isEmpty())
                ? SURGE
                : STOP_FIRST;
    }

    private static DaemonSetUpdateStrategy rolling(IntOrString surge, IntOrString unavailable) {
        return new DaemonSetUpdateStrategy(new RollingUpdateDaemonSet(surge, unavailable), "RollingUpdate");
    }
}
