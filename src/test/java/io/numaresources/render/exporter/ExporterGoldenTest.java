package io.numaresources.render.exporter;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import com.fasterxml.jackson.databind.util.StdConverter;
import com.fasterxml.jackson.dataformat.yaml.YAMLGenerator;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.apps.DaemonSet;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.numaresources.api.NUMAResourcesOperatorSpec;
import io.numaresources.k8s.NodeSummary;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each directory holds in.yaml and what it renders to, out.yaml. UPDATE_GOLDEN=1 rewrites the latter. */
class ExporterGoldenTest {
    private static final YAMLMapper WRITER = YAMLMapper.builder()
            .enable(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS)
            .enable(YAMLGenerator.Feature.MINIMIZE_QUOTES)
            .disable(YAMLGenerator.Feature.SPLIT_LINES)
            .build();

    record Input(ExporterRenderContext renderContext, NUMAResourcesOperatorSpec spec) {}

    /** The files give whole Nodes. */
    @JsonDeserialize(converter = FromNode.class)
    private interface ReadAsNode {}

    static final class FromNode extends StdConverter<Node, NodeSummary> {
        @Override
        public NodeSummary convert(Node node) {
            return NodeSummary.of(node);
        }
    }

    static List<Path> cases() throws IOException {
        try (Stream<Path> directories = Files.list(Path.of("src/test/resources/golden/exporter"))) {
            return directories.sorted().toList();
        }
    }

    @ParameterizedTest
    @MethodSource("cases")
    void rendersAsRecorded(Path directory) throws IOException {
        Input in = new KubernetesSerialization(new ObjectMapper().addMixIn(NodeSummary.class, ReadAsNode.class), true)
                .unmarshal(Files.readString(directory.resolve("in.yaml")), Input.class);
        GroupPlan plan = GroupPlan.of(in.spec(), in.renderContext());
        List<DaemonSet> daemonSets = plan.groups().stream()
                .map(group -> new ExporterDaemonSet(group, plan.image(), in.spec(), in.renderContext()).render())
                .toList();
        List<Object> documents = new ArrayList<>(daemonSets);
        documents.addAll(ExporterPermissions.render(in.renderContext()));
        documents.addAll(NetworkPolicies.render(in.renderContext()));
        documents.addAll(Monitoring.render(in.renderContext()));
        documents.add(Map.of(
                "status",
                ExporterStatus.of(plan, daemonSets, List.of(), in.renderContext()),
                "problems",
                plan.problems(),
                "notes",
                plan.notes()));
        var text = new StringBuilder();
        for (Object document : documents) {
            text.append(WRITER.writeValueAsString(Fixtures.YAML.convertValue(document, Map.class)));
        }

        Path expected = directory.resolve("out.yaml");
        if (System.getenv("UPDATE_GOLDEN") != null) {
            Files.writeString(expected, text);
        }
        assertThat(expected).hasContent(text.toString());
    }
}
