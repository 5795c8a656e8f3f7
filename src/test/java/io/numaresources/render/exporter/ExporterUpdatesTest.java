package io.numaresources.render.exporter;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.apps.DaemonSet;
import io.fabric8.kubernetes.api.model.apps.DaemonSetUpdateStrategy;
import io.numaresources.k8s.NodeSummary;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ExporterUpdatesTest {
    private final Node node = Fixtures.node("n")
            .edit()
            .withNewStatus()
            .withAllocatable(
                    Map.of("cpu", new Quantity("4"), "memory", new Quantity("1Gi"), "pods", new Quantity("10")))
            .endStatus()
            .build();
    private final DaemonSet rendered =
            Fixtures.daemonSets("{}", Fixtures.renderContext(node)).getFirst();

    @Test
    void theNewExporterStartsFirstUnlessItWouldPreemptAWorkload() {
        assertThat(strategy(null, Map.of("cpu", 3_980L))).isEqualTo(ExporterUpdates.SURGE);
        assertThat(strategy(null, Map.of("cpu", 3_981L))).isEqualTo(ExporterUpdates.STOP_FIRST);
        assertThat(strategy(null, Map.of("memory", 900L << 20))).isEqualTo(ExporterUpdates.STOP_FIRST);
        assertThat(strategy(null, Map.of("pods", 10L))).isEqualTo(ExporterUpdates.STOP_FIRST);
    }

    @Test
    void theChoiceFollowsTheNodesOnlyDuringAnUpdate() {
        strategy(null, Map.of());
        DaemonSet live = rendered.edit()
                .editMetadata()
                .withGeneration(2L)
                .endMetadata()
                .withNewStatus()
                .withObservedGeneration(2L)
                .withDesiredNumberScheduled(1)
                .withUpdatedNumberScheduled(1)
                .endStatus()
                .build();
        assertThat(strategy(live, Map.of("pods", 10L))).isEqualTo(ExporterUpdates.SURGE);

        live.getStatus().setUpdatedNumberScheduled(0);
        assertThat(strategy(live, Map.of("pods", 10L))).isEqualTo(ExporterUpdates.STOP_FIRST);
    }

    private DaemonSetUpdateStrategy strategy(DaemonSet live, Map<String, Long> requested) {
        ExporterUpdates.choose(rendered, live, List.of(NodeSummary.of(node)), _ -> requested);
        return rendered.getSpec().getUpdateStrategy();
    }
}
