package io.numaresources.e2e;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.numaresources.generators.YamlFiles;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The objects that OLM makes of bundle/ for an OwnNamespace install, and no others. */
record BundleInstall(String namespace) {

    /** What OLM leaves behind when the operator is removed. */
    String definitions() {
        return String.join(
                "\n",
                manifests().stream()
                        .filter(each -> is(each, "CustomResourceDefinition"))
                        .map(JsonNode::toString)
                        .toList());
    }

    String operator() {
        List<String> objects = new ArrayList<>();
        for (ObjectNode manifest : manifests()) {
            if (is(manifest, "ClusterServiceVersion")) {
                JsonNode strategy = manifest.at("/spec/install/spec");
                JsonNode deployment = strategy.at("/deployments/0");
                objects.add("""
                        {"apiVersion": "v1", "kind": "ServiceAccount", "metadata": {"name": %s, "namespace": "%s"}}""".formatted(deployment.at("/spec/template/spec/serviceAccountName"), namespace));
                objects.add(permissions("ClusterRole", strategy.at("/clusterPermissions/0")));
                objects.add(permissions("Role", strategy.at("/permissions/0")));
                objects.add("""
                        {"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": %s, "namespace": "%s"}, "spec": %s}""".formatted(deployment.get("name"), namespace, deployment.get("spec")));
            } else if (!is(manifest, "CustomResourceDefinition")) {
                objects.add(manifest.toString());
            }
        }
        return String.join("\n", objects);
    }

    private String permissions(String kind, JsonNode permission) {
        return """
                    {"apiVersion": "rbac.authorization.k8s.io/v1", "kind": "%1$s",
                     "metadata": {"name": "from-bundle", "namespace": "%2$s"}, "rules": %3$s}
                    {"apiVersion": "rbac.authorization.k8s.io/v1", "kind": "%1$sBinding",
                     "metadata": {"name": "from-bundle", "namespace": "%2$s"},
                     "roleRef": {"apiGroup": "rbac.authorization.k8s.io", "kind": "%1$s", "name": "from-bundle"},
                     "subjects": [{"kind": "ServiceAccount", "name": %4$s, "namespace": "%2$s"}]}""".formatted(kind, namespace, permission.get("rules"), permission.get("serviceAccountName"));
    }

    private static List<ObjectNode> manifests() {
        return YamlFiles.readAll(Path.of("bundle/manifests"));
    }

    private static boolean is(JsonNode object, String kind) {
        return object.get("kind").asText().equals(kind);
    }
}
