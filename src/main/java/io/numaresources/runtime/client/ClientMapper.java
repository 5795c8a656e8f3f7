package io.numaresources.runtime.client;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.NodeStatus;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Status;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.WatchEvent;
import io.fabric8.kubernetes.api.model.apps.DaemonSet;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.numaresources.api.NodeResourceTopology;
import java.util.List;
import java.util.concurrent.Executors;

/** The JSON mapper of a role's Kubernetes client. It does not load the hundreds of kinds that we never read. */
public record ClientMapper(ObjectMapper mapper, KubernetesSerialization serialization) {
    /** The API server's own parser stops at 10,000, and a list or an event adds a few. */
    private static final int MOST_NESTING = 10_100;

    /** ChaCha20 comes first, as it is four times as fast as AES without the optimizing compiler. */
    private static final List<String> CIPHER_SUITES = List.of(
            "TLS_CHACHA20_POLY1305_SHA256",
            "TLS_AES_128_GCM_SHA256",
            "TLS_AES_256_GCM_SHA384",
            "TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256",
            "TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256",
            "TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384",
            "TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384",
            "TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305_SHA256",
            "TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305_SHA256");

    @JsonIgnoreProperties({
        "managedFields",
        "args",
        "command",
        "envFrom",
        "projected",
        "configMap",
        "secret",
        "downwardAPI",
        "volumeMounts",
        "ephemeralContainers",
        "securityContext",
        "lifecycle",
        "livenessProbe",
        "readinessProbe",
        "startupProbe",
        "images"
    })
    private interface Skipped {}

    /** The client would first read each watched object into a tree, to learn its kind. The API server sends that first. */
    @SuppressWarnings("UnusedMethod") // Jackson reads its annotations.
    private interface ReadByKind {
        @JsonDeserialize(using = JsonDeserializer.None.class)
        @JsonTypeInfo(
                use = JsonTypeInfo.Id.SIMPLE_NAME,
                property = "kind",
                visible = true,
                defaultImpl = GenericKubernetesResource.class)
        // The client reads any other kind twice, and needs Status for its errors.
        @JsonSubTypes({
            @JsonSubTypes.Type(Pod.class),
            @JsonSubTypes.Type(Node.class),
            @JsonSubTypes.Type(DaemonSet.class),
            @JsonSubTypes.Type(Lease.class),
            @JsonSubTypes.Type(Event.class),
            @JsonSubTypes.Type(Status.class),
            @JsonSubTypes.Type(NodeResourceTopology.class)
        })
        void setObject(Object object);
    }

    /** Keeps every field, for a role that writes objects back. */
    public static ClientMapper whole() {
        return over(new ObjectMapper());
    }

    /** Skips the bulky fields that placement never reads. */
    public static ClientMapper forPlacement() {
        var mapper = new ObjectMapper().disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);
        for (Class<?> type : List.of(
                ObjectMeta.class,
                PodSpec.class,
                Volume.class,
                Container.class,
                ContainerStatus.class,
                NodeStatus.class)) {
            mapper.addMixIn(type, Skipped.class);
        }
        return over(mapper);
    }

    /**
     * Lifts Jackson's limits to what the API server stores. A tenant can put a long key or a deep tree in a pod's
     * {@code managedFields}, and one object that cannot be parsed would stop a whole watch.
     */
    public static ObjectMapper acceptingAnyObject(ObjectMapper mapper) {
        mapper.getFactory()
                .setStreamReadConstraints(StreamReadConstraints.builder()
                        .maxNestingDepth(MOST_NESTING)
                        .maxNameLength(Integer.MAX_VALUE)
                        .build());
        return mapper;
    }

    private static ClientMapper over(ObjectMapper mapper) {
        acceptingAnyObject(mapper);
        mapper.addMixIn(WatchEvent.class, ReadByKind.class);
        return new ClientMapper(mapper, new KubernetesSerialization(mapper, false));
    }

    /** Call it before the process makes any TLS connection, as the JVM reads its cipher suites once. */
    public KubernetesClientBuilder clientBuilder() {
        System.getProperties().putIfAbsent("jdk.tls.client.cipherSuites", String.join(",", CIPHER_SUITES));
        return new KubernetesClientBuilder()
                .withKubernetesSerialization(serialization)
                .withTaskExecutor(Executors.newCachedThreadPool(
                        Thread.ofPlatform().daemon().factory()));
    }
}
