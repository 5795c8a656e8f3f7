package io.numaresources.runtime.client;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Status;
import io.fabric8.kubernetes.api.model.WatchEvent;
import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceDefinition;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.numaresources.api.NodeResourceTopology;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ClientMapperTest {
    @Test
    void itReadsObjectsAsTheStockClientDoes() throws IOException {
        Map<String, Class<?>> samples = Map.of(
                "src/test/resources/stand-ins/pod.yaml", Pod.class,
                "crds/numaresourcesschedulers.nodetopology.openshift.io.yaml", CustomResourceDefinition.class);
        try (KubernetesClient client =
                ClientMapper.whole().clientBuilder().withConfig(Config.empty()).build()) {
            for (var sample : samples.entrySet()) {
                String text = Files.readString(Path.of(sample.getKey()));

                Object lean = client.getKubernetesSerialization().unmarshal(text, sample.getValue());

                assertThat(lean).isEqualTo(new KubernetesSerialization().unmarshal(text, sample.getValue()));
            }
        }
    }

    @Test
    void itReadsAnEventWithTheLongestKeysAndDeepestTreesThatATenantCanStore() {
        String event = """
                {"type": "ADDED", "object": {"apiVersion": "v1", "kind": "Pod",
                  "metadata": {"name": "p", "managedFields": [{"fieldsV1": {"%s": %s}}]}}}
                """.formatted("k".repeat(500_000), "{\"f:a\":".repeat(9_990) + "{}" + "}".repeat(9_990));

        for (ClientMapper json : List.of(ClientMapper.whole(), ClientMapper.forPlacement())) {
            var pod = (Pod)
                    json.serialization().unmarshal(event, WatchEvent.class).getObject();

            assertThat(pod.getMetadata().getName()).isEqualTo("p");
        }
    }

    @Test
    void theTimeOfAnotherExportersLastWriteIsRead() throws IOException {
        NodeResourceTopology report = ClientMapper.forPlacement().mapper().readValue("""
                {"metadata": {"managedFields": [{"time": "2026-01-01T00:00:00Z"}]}}""", NodeResourceTopology.class);

        assertThat(report.getMetadata().getManagedFields()).hasSize(1);
    }

    @Test
    void aWatchEventHasTheClassOfItsKindWhereverTheKindStands() {
        KubernetesSerialization json = ClientMapper.forPlacement().serialization();
        Map<String, Class<?>> objects = Map.of(
                "{'kind': 'Status', 'apiVersion': 'v1', 'code': 410}", Status.class,
                "{'apiVersion': 'topology.node.k8s.io/v1alpha2', 'attributes': [], 'kind': 'NodeResourceTopology'}",
                        NodeResourceTopology.class,
                "{'apiVersion': 'scheduling.x-k8s.io/v1alpha1', 'kind': 'PodGroup', 'spec': {'minMember': 2}}",
                        GenericKubernetesResource.class);

        objects.forEach((object, type) -> {
            String event = "{'type': 'ADDED', 'object': %s}".formatted(object).replace('\'', '"');
            assertThat(json.unmarshal(event, WatchEvent.class).getObject())
                    .isInstanceOf(type)
                    .usingRecursiveComparison()
                    .isEqualTo(json.unmarshal(object.replace('\'', '"'), type));
        });
    }
}
