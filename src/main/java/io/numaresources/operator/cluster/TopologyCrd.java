package io.numaresources.operator.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceDefinition;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.numaresources.api.NodeResourceTopology;
import io.numaresources.api.Platform;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The NodeResourceTopology CRD. Other projects ship it too, so it gets no owner and is never changed or deleted. */
public final class TopologyCrd {
    public static final String NAME = HasMetadata.getFullResourceName(NodeResourceTopology.class);
    private static final Logger LOG = LoggerFactory.getLogger(TopologyCrd.class);

    private TopologyCrd() {}

    public static boolean served(Platform platform) {
        return platform.serves(
                HasMetadata.getApiVersion(NodeResourceTopology.class),
                HasMetadata.getPlural(NodeResourceTopology.class));
    }

    /** Creates it if it is absent, and then waits until it is established, so that the first status does not call it missing. */
    public static void createAndAwait(KubernetesClient client) {
        if (createIfAbsent(client)) {
            client.apiextensions()
                    .v1()
                    .customResourceDefinitions()
                    .withName(NAME)
                    .waitUntilCondition(TopologyCrd::isEstablished, 1, TimeUnit.MINUTES);
        }
    }

    private static boolean isEstablished(@Nullable CustomResourceDefinition definition) {
        return definition != null
                && definition.getStatus() != null
                && definition.getStatus().getConditions().stream()
                        .anyMatch(is -> "Established".equals(is.getType()) && "True".equals(is.getStatus()));
    }

    /** Returns whether it was absent. */
    public static boolean createIfAbsent(KubernetesClient client) {
        var definitions = client.apiextensions().v1().customResourceDefinitions();
        if (definitions.withName(NAME).get() != null) {
            return false;
        }
        try {
            definitions
                    .resource(client.getKubernetesSerialization().convertValue(ours(), CustomResourceDefinition.class))
                    .create();
            LOG.info("Created the CustomResourceDefinition {}", NAME);
        } catch (KubernetesClientException e) {
            if (e.getCode() != HttpURLConnection.HTTP_CONFLICT) {
                throw e;
            }
        }
        return true;
    }

    /** Not with fabric8's own YAML parser, which would be a second one in memory. */
    private static JsonNode ours() {
        String path = "/crds/" + NAME + ".yaml";
        try (InputStream text = Objects.requireNonNull(TopologyCrd.class.getResourceAsStream(path), path)) {
            return new YAMLMapper().readTree(text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
