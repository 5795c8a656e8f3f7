package io.numaresources.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.numaresources.kubelet.pod.PodDemand;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The pods in a file: its own, and the templates of whatever makes pods. */
final class PodTemplates {
    private static final List<String> POD_SPECS =
            List.of("/spec", "/spec/template/spec", "/spec/jobTemplate/spec/template/spec", "/template/spec");

    record Workload(String subject, Pod pod) {}

    private PodTemplates() {}

    static List<Workload> read(String file) {
        var found = new ArrayList<Workload>();
        for (ObjectNode object : Manifests.read(file)) {
            String subject = (object.path("kind").asText() + " "
                            + object.at("/metadata/name").asText(""))
                    .strip();
            try {
                specs(object).forEach(spec -> found.add(new Workload(subject, pod(spec))));
            } catch (IllegalArgumentException e) {
                throw new BadInputException("%s: the pod of %s: %s".formatted(file, subject, ModelReader.cause(e)), e);
            }
        }
        if (found.isEmpty()) {
            throw new BadInputException(file + ": it has no pod and no pod template with containers");
        }
        return found;
    }

    private static Stream<JsonNode> specs(ObjectNode object) {
        return POD_SPECS.stream().map(object::at).filter(spec -> spec.has("containers"));
    }

    private static Pod pod(JsonNode spec) {
        var pod = new Pod();
        pod.setMetadata(new ObjectMeta());
        pod.setSpec(ModelReader.read(spec, PodSpec.class));
        if (pod.getSpec().getContainers().isEmpty()) {
            throw new IllegalArgumentException("it has no container");
        }
        // A malformed quantity is reported before any cluster is read.
        var _ = PodDemand.of(pod);
        return pod;
    }
}
