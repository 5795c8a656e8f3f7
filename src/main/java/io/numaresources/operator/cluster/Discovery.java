package io.numaresources.operator.cluster;

import static java.util.Objects.requireNonNullElseGet;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.dsl.base.ResourceDefinitionContext;
import io.fabric8.kubernetes.client.http.HttpResponse;
import io.fabric8.kubernetes.client.utils.URLUtils;
import io.numaresources.api.Platform;
import io.numaresources.api.TlsProfile;
import io.numaresources.k8s.KubernetesVersion;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The cache of the API server's version and APIs. They are read through aggregated discovery, which needs no call for each group and none
 * to a broken one, and read again only when there is a reason to.
 */
public final class Discovery {
    // Kubernetes 1.29 has only the beta.
    private static final String ACCEPT = "application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList,"
            + "application/json;g=apidiscovery.k8s.io;v=v2beta1;as=APIGroupDiscoveryList";
    private static final String API_SERVERS = "config.openshift.io/v1/apiservers";
    private static final int HTTPS = 443;
    private static final Pattern ADDRESS = Pattern.compile("[0-9.]+|\\[.*]");

    /** A server's list of APIs trails the change that we hear of, so it is read again after each of these. */
    private static final List<Duration> SETTLING =
            List.of(Duration.ZERO, Duration.ofSeconds(1), Duration.ofSeconds(5), Duration.ofSeconds(20));

    private final KubernetesClient client;
    private final List<Runnable> listeners = new CopyOnWriteArrayList<>();
    private final Map<String, List<Object>> lastEdits = new HashMap<>();
    private Set<String> lastApis = Set.of();
    private @Nullable Platform platform;
    private volatile @Nullable TlsProfile lastTlsProfile;

    public Discovery(KubernetesClient client) {
        this.client = client;
    }

    public void onChange(Runnable listener) {
        listeners.add(listener);
    }

    /** Call on a sign that the server's version or its APIs have changed. */
    void mayHaveChanged() {
        // Not on the common pool: the HTTP client completes its calls there, and these tasks wait for such a call.
        SETTLING.forEach(delay -> CompletableFuture.delayedExecutor(
                        delay.toMillis(), TimeUnit.MILLISECONDS, Thread::startVirtualThread)
                .execute(() -> {
                    forget();
                    listeners.forEach(Runnable::run);
                }));
    }

    /** Call when a watch has been opened again, which is all that shows of a server's upgrade. */
    synchronized void afterReconnecting() {
        if (!read().equals(platform)) {
            mayHaveChanged();
        }
    }

    /** Asks the server again if the user has edited this resource since the last call. */
    public synchronized Platform platformFor(HasMetadata resource) {
        ObjectMeta metadata = resource.getMetadata();
        List<Object> edit = List.of(metadata.getUid(), metadata.getGeneration(), metadata.getAnnotations());
        if (!edit.equals(lastEdits.put(resource.getKind(), edit))) {
            forget();
        }
        return platform();
    }

    public synchronized Platform platform() {
        if (platform == null) {
            platform = read();
            lastTlsProfile = platform.tlsProfile();
        }
        return platform;
    }

    private synchronized void forget() {
        platform = null;
    }

    private Platform read() {
        Set<String> apis = new HashSet<>(apisUnder("api"));
        apis.addAll(apisUnder("apis"));
        lastApis = apis;
        // The client's own type for this answer drops the emulated version.
        JsonNode version = client.getKubernetesSerialization().unmarshal(client.raw("/version"), JsonNode.class);
        return new Platform(
                version.path("gitVersion").asText(),
                minorIn(version),
                apis,
                apiServerPorts(),
                !ADDRESS.matcher(client.getMasterUrl().getHost()).matches(),
                apis.contains(API_SERVERS) ? tlsProfile() : null);
    }

    private TlsProfile tlsProfile() {
        var config = requireNonNullElseGet(apiServerConfig(client).get(), GenericKubernetesResource::new);
        return TlsProfile.of(client.getKubernetesSerialization()
                .convertValue(config, JsonNode.class)
                .at("/spec/tlsSecurityProfile"));
    }

    /** OpenShift's settings for every server of the cluster. */
    static Resource<GenericKubernetesResource> apiServerConfig(KubernetesClient client) {
        return client.genericKubernetesResources(new ResourceDefinitionContext.Builder()
                        .withGroup("config.openshift.io")
                        .withVersion("v1")
                        .withKind("APIServer")
                        .withPlural("apiservers")
                        .build())
                .withName("cluster");
    }

    /** As of the last read, so that it costs no request. */
    public Optional<TlsProfile> lastTlsProfile() {
        return Optional.ofNullable(lastTlsProfile);
    }

    /** The emulated minor if the answer to /version has one, and otherwise the binary's. */
    static int minorIn(JsonNode version) {
        int emulated = KubernetesVersion.minorOf(version.path("emulationMajor").asText() + "."
                + version.path("emulationMinor").asText());
        return emulated > 0
                ? emulated
                : KubernetesVersion.minorOf(version.path("gitVersion").asText());
    }

    private Set<String> apisUnder(String root) {

        var request = client.getHttpClient()
                .newHttpRequestBuilder()
                .uri(URLUtils.join(client.getMasterUrl().toString(), root))
                .timeout(client.getConfiguration().getRequestTimeout(), TimeUnit.MILLISECONDS)
                .header("Accept", ACCEPT);

        HttpResponse<String> response =
                client.getHttpClient().sendAsync(request.build(), String.class).join();

        if (!response.isSuccessful()) {
            throw new KubernetesClientException("GET /%s answered %d".formatted(root, response.code()));
        }
        return apisIn(client.getKubernetesSerialization().unmarshal(response.body(), JsonNode.class), lastApis);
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
