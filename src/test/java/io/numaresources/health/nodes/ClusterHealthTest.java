package io.numaresources.health.nodes;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.numaresources.api.TopologyStatus;
import io.numaresources.model.machine.KubeletPolicy.Alignment;
import io.numaresources.model.report.ParsedTopology;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ClusterHealthTest {
    private final TrackedCluster cluster = new TrackedCluster();

    @Test
    void statusStaysSmallAndOneFaultDoesNotHideAnother() {
        for (int i = 0; i < 5_000; i++) {
            cluster.put(new ModelNode("broken-" + i).node)
                    .cache
                    .putTopology("broken-" + i, new ParsedTopology.Malformed("x".repeat(5_000)));
        }
        for (int i = 0; i < 200; i++) {
            cluster.put(ModelNode.wholeCores("full-" + i).run("large-" + i, "16"));
        }
        cluster.put(new ModelNode("zz", ModelNode.policy(Alignment.NONE)));

        TopologyStatus status = cluster.health().status();

        assertThat(List.of(status.nodes(), status.closed(), status.podsAtRestartRisk()))
                .containsExactly(5_201L, 5_000L, 200L);
        assertThat(status.faults()).contains(new TopologyStatus.FaultCount("ReportMalformed", 5_000L));
        assertThat(status.worstNodes()).hasSize(10).last().extracting("name").isEqualTo("zz");
        assertThat(new ObjectMapper()
                        .valueToTree(List.of(status, TopologyConditions.of(cluster.health())))
                        .toString())
                .hasSizeLessThan(12_000);
    }

    @Test
    void podsThatComeAndGoChangeNoStatus() {
        var node = new ModelNode("a");
        TopologyStatus idle = cluster.put(node).health().status();

        assertThat(cluster.put(ModelNode.pod("db", "14", "a", "Pending"))
                        .health()
                        .status())
                .isEqualTo(idle);
        assertThat(cluster.put(node.run("db", "14")).health().status()).isEqualTo(idle);
    }

    @Test
    void aZoneWithoutCpusStrandsItsMemoryAndDevices() {
        cluster.put(new ModelNode("a").run("db", "14 memory=2Gi example.com/gpu=1"));

        assertThat(cluster.node("a").stranded().amounts())
                .isEqualTo(Map.of("memory", 30L << 30, "hugepages-2Mi", 2L << 30, "example.com/gpu", 1L));
    }

    @Test
    void aZoneWithoutMemoryStrandsItsCpus() {
        cluster.put(new ModelNode("a").run("cache", "2 memory=32Gi"));

        assertThat(cluster.health().stranded("cpu"::equals)).isEqualTo(12);
    }

    @Test
    void nothingIsStrandedOnAnEmptyNodeOrWherePodsMaySpanZones() {
        cluster.put(new ModelNode("a"), new ModelNode("b", ModelNode.policy(Alignment.BEST_EFFORT)).run("db", "14"));

        assertThat(cluster.health().stranded(_ -> true)).isZero();
    }

    @Test
    void aNodesFaultsAreAnnouncedInOneEventAndSoIsTheirEnd() {
        NodeHealth faulty = cluster.put(new ModelNode("b"), new ModelNode("a", ModelNode.policy(Alignment.NONE)))
                .node("a");
        NodeHealth mended = cluster.put(new ModelNode("a")).node("a");

        assertThat(NodeEventRules.between(null, faulty))
                .singleElement()
                .extracting("message")
                .asString()
                .endsWith("Also: SettingsDiffer.");
        assertThat(NodeEventRules.between(faulty, faulty)).isEmpty();
        assertThat(NodeEventRules.between(faulty, mended)).extracting("reason").containsExactly(NodeEventRules.MENDED);
        assertThat(NodeEventRules.between(null, mended)).isEmpty();
    }
}
