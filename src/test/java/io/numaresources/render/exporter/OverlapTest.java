package io.numaresources.render.exporter;

import static io.numaresources.render.exporter.Fixtures.daemonSets;
import static io.numaresources.render.exporter.Fixtures.node;
import static io.numaresources.render.exporter.Fixtures.renderContext;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.apps.DaemonSet;
import io.numaresources.k8s.NodeMatching;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class OverlapTest {
    @Property(tries = 200, seed = "1")
    void everyChosenNodeGetsExactlyOneExporter(
            @ForAll("labelSets") List<Map<String, String>> selectors,
            @ForAll("labelSets") List<Map<String, String>> labels) {
        Node[] nodes = labels.stream()
                .map(set -> node(
                        "n" + set, set.entrySet().stream().map(Object::toString).toArray(String[]::new)))
                .toArray(Node[]::new);
        String groups = selectors.stream()
                .map(set -> "{nodeSelector: " + Fixtures.YAML.asJson(set) + "}")
                .collect(Collectors.joining(", "));

        List<DaemonSet> rendered = daemonSets("nodeGroups: [" + groups + "]", renderContext(nodes));

        for (Node node : nodes) {
            Map<String, String> actual = node.getMetadata().getLabels();
            boolean chosen =
                    selectors.stream().anyMatch(selector -> actual.entrySet().containsAll(selector.entrySet()));
            assertThat(rendered)
                    .filteredOn(each ->
                            NodeMatching.selects(each.getSpec().getTemplate().getSpec(), "node", actual))
                    .hasSize(chosen ? 1 : 0);
        }
    }

    @Provide
    Arbitrary<List<Map<String, String>>> labelSets() {
        return Arbitraries.maps(Arbitraries.of("a", "b", "c"), Arbitraries.of("x", "y"))
                .list()
                .ofMinSize(1)
                .ofMaxSize(4);
    }
}
