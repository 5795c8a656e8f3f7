package io.numaresources.operator.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.http.HttpResponse;
import io.fabric8.kubernetes.client.utils.URLUtils;
import io.numaresources.api.Platform;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;

/** Finds the platform through aggregated discovery, which needs no call for each group and none to a broken one. */
final class Discovery {
    // Kubernetes 1.29 has only the beta.
    private static final String ACCEPT = "application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList,"
            + "application/json;g=apidiscovery.k8s.io;v=v2beta1;as=APIGroupDiscoveryList";
    private static final int HTTPS = 443;
    private static final Pattern ADDRESS = Pattern.compile("[0-9.]+|\\[.*]");

    private record Document(String etag, Set<String> apis) {}

    private final KubernetesClient client;
    private final Map<String, Document> documents = new ConcurrentHashMap<>();

    Discovery(KubernetesClient client) {
        this.client = client;
    }

    Platform platform() {
        Set<String> apis = new HashSet<>(apisUnder("api"));
        apis.addAll(apisUnder("apis"));
        // The client's own type for this answer drops the emulated version.
        JsonNode version = client.getKubernetesSerialization().unmarshal(client.raw("/version"), JsonNode.class);
        return new Platform(
                version.path("gitVersion").asText(),
                minorIn(version),
                apis,
                apiServerPorts(),
                !ADDRESS.matcher(client.getMasterUrl().getHost()).matches());
    }

    /** The emulated minor if the answer to /version has one, and otherwise the binary's. */
    static int minorIn(JsonNode version) {
        int emulated = Platform.minorOf(version.path("emulationMajor").asText() + "."
                + version.path("emulationMinor").asText());
        return emulated > 0
                ? emulated
                : Platform.minorOf(version.path("gitVersion").asText());
    }

    private Set<String> apisUnder(String root) {
        Document known = documents.get(root);
        var request = client.getHttpClient()
                .newHttpRequestBuilder()
                .uri(URLUtils.join(client.getMasterUrl().toString(), root))
                .timeout(client.getConfiguration().getRequestTimeout(), TimeUnit.MILLISECONDS)
                .header("Accept", ACCEPT);
        if (known != null) {
            request.header("If-None-Match", known.etag());
        }
        HttpResponse<String> response =
                client.getHttpClient().sendAsync(request.build(), String.class).join();
        if (known != null && response.code() == 304) {
            return known.apis();
        }
        if (!response.isSuccessful()) {
            throw new KubernetesClientException("GET /%s answered %d".formatted(root, response.code()));
        }
        Set<String> apis = apisIn(
                client.getKubernetesSerialization().unmarshal(response.body(), JsonNode.class),
                known == null ? Set.of() : known.apis());
        documents.put(root, new Document(Objects.requireNonNullElse(response.header("ETag"), "\"\""), apis));
        return apis;
    }

    static Set<String> apisIn(JsonNode document, Set<String> before) {
        Set<String> apis = new HashSet<>();
        for (JsonNode group : document.path("items")) {
            String name = group.path("metadata").path("name").asText();
            for (JsonNode version : group.path("versions")) {
                String prefix = (name.isEmpty() ? "" : name + "/")
                        + version.path("version").asText() + "/";
                if (version.path("freshness").asText().equals("Stale")) {
                    // Its server is away, and may be listed with no resources. That is no reason to render otherwise.
                    before.stream().filter(api -> api.startsWith(prefix)).forEach(apis::add);
                }
                version.path("resources")
                        .forEach(resource ->
                                apis.add(prefix + resource.path("resource").asText()));
            }
        }
        return apis;
    }

    private List<Integer> apiServerPorts() {
        List<Integer> ports = new ArrayList<>(List.of(HTTPS));
        var endpoints = client.discovery()
                .v1()
                .endpointSlices()
                .inNamespace("default")
                .withName("kubernetes")
                .get();
        if (endpoints == null) {
            ports.add(6443);
        } else {
            endpoints.getPorts().forEach(port -> ports.add(port.getPort()));
        }
        return ports;
    }
}
