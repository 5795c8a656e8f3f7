package io.numaresources.cli;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.KubernetesResourceList;
import io.fabric8.kubernetes.api.model.ListOptionsBuilder;
import io.fabric8.kubernetes.api.model.NamedContext;
import io.fabric8.kubernetes.api.model.resource.v1.DeviceClass;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.ConfigBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.Listable;
import io.numaresources.api.NUMAResourcesOperator;
import io.numaresources.api.NUMAResourcesScheduler;
import io.numaresources.api.Names;
import io.numaresources.api.NodeResourceTopology;
import io.numaresources.health.nodes.RestartKills;
import io.numaresources.runtime.client.ClientMapper;
import io.numaresources.runtime.client.InClusterConfig;
import io.numaresources.runtime.client.PodGroups;
import java.io.File;
import java.net.HttpURLConnection;
import java.time.Instant;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A running cluster, whose objects are listed a page at a time. It is only read. */
record LiveCluster(Config config) implements ClusterSource {
    private static final long PAGE = 500;

    static LiveCluster of(@Nullable File kubeconfig, @Nullable String context) {
        if (kubeconfig != null && !kubeconfig.isFile()) {
            throw new BadInputException(kubeconfig + ": no such file");
        }
        Config config;
        try {
            config = kubeconfig == null ? Config.autoConfigure(context) : Config.fromKubeconfig(context, kubeconfig);
        } catch (RuntimeException e) {
            // The parser's message would quote the file, which holds credentials.
            throw new BadInputException("the kubeconfig cannot be read; check it with kubectl config view", e);
        }
        // The client would fall back to another context, or to a default address, without a word.
        NamedContext chosen = config.getCurrentContext();
        if (context != null && (chosen == null || !context.equals(chosen.getName()))) {
            throw new BadInputException("the kubeconfig has no context " + context);
        }
        if (config.getMasterUrl().startsWith(Config.DEFAULT_MASTER_URL) && chosen == null) {
            throw new BadInputException(
                    "no cluster is configured; give --kubeconfig, --context, or a dump with --from");
        }
        if (chosen == null) {
            config = InClusterConfig.of(new ConfigBuilder(config));
        }
        config.setRequestRetryBackoffLimit(1);
        config.setRequestTimeout(60_000);
        return new LiveCluster(config);
    }

    @Override
    public Instant read(Consumer<HasMetadata> receiver, Consumer<String> warnings) {
        // Taken first, so that a slow listing makes no report look stale.
        Instant now = Instant.now();
        Consumer<HasMetadata> guarded = object -> ClusterSource.offer(
                "the %s %s".formatted(object.getKind(), object.getMetadata().getName()),
                () -> receiver.accept(object),
                warnings);
        try (KubernetesClient client =
                ClientMapper.forPlacement().clientBuilder().withConfig(config).build()) {
            list(client.nodes(), guarded);
            list(client.pods().inAnyNamespace(), guarded);
            try {
                list(client.resources(NodeResourceTopology.class), guarded);
            } catch (KubernetesClientException e) {
                if (e.getCode() != HttpURLConnection.HTTP_NOT_FOUND) {
                    throw e;
                }
                warnings.accept("the cluster does not serve NodeResourceTopology v1alpha2; is the operator installed?");
            }
            listIfAllowed(
                    "DaemonSets",
                    client.apps()
                            .daemonSets()
                            .inAnyNamespace()
                            .withLabel(Names.EXPORTER_LABEL, Names.EXPORTER_LABEL_VALUE),
                    guarded,
                    warnings);
            listIfAllowed("NUMAResourcesSchedulers", client.resources(NUMAResourcesScheduler.class), guarded, warnings);
            listIfAllowed(
                    "Events",
                    client.v1().events().inAnyNamespace().withField("reason", RestartKills.EVENT_REASON),
                    guarded,
                    warnings);
            listIfAllowed(
                    "PodDisruptionBudgets",
                    client.policy().v1().podDisruptionBudget().inAnyNamespace(),
                    guarded,
                    warnings);
            listIfAllowed(
                    "PodGroups",
                    client.genericKubernetesResources(PodGroups.DEFINITION).inAnyNamespace(),
                    guarded,
                    _ -> {});
            listIfAllowed(
                    "PersistentVolumeClaims", client.persistentVolumeClaims().inAnyNamespace(), guarded, warnings);
            listIfAllowed("PersistentVolumes", client.persistentVolumes(), guarded, warnings);
            listIfAllowed("NUMAResourcesOperators", client.resources(NUMAResourcesOperator.class), guarded, _ -> {});
            // Few clusters serve extended resources by DRA, so a user who may not read these hears nothing of it.
            listIfAllowed("DeviceClasses", client.resources(DeviceClass.class), guarded, _ -> {});
            return now;
        } catch (KubernetesClientException e) {
            throw new BadInputException(
                    "cannot read the cluster at %s: %s".formatted(config.getMasterUrl(), cause(e)), e);
        }
    }

    @Override
    public String defaultNamespace() {
        return requireNonNullElse(config.getNamespace(), "default");
    }

    private static void listIfAllowed(
            String kinds,
            Listable<? extends KubernetesResourceList<? extends HasMetadata>> source,
            Consumer<HasMetadata> receiver,
            Consumer<String> warnings) {
        try {
            list(source, receiver);
        } catch (KubernetesClientException e) {
            if (e.getCode() != HttpURLConnection.HTTP_NOT_FOUND) {
                warnings.accept("going on without %s: %s".formatted(kinds, cause(e)));
            }
        }
    }

    private static void list(
            Listable<? extends KubernetesResourceList<? extends HasMetadata>> source, Consumer<HasMetadata> receiver) {
        String next = null;
        do {
            var page = source.list(
                    new ListOptionsBuilder().withLimit(PAGE).withContinue(next).build());
            page.getItems().forEach(receiver);
            next = page.getMetadata().getContinue();
        } while (next != null && !next.isEmpty());
    }

    private static String cause(KubernetesClientException e) {
        if (e.getStatus() != null && e.getStatus().getMessage() != null) {
            return e.getStatus().getMessage();
        }
        Throwable root = e;
        while (root.getCause() != null) {
            root = root.getCause();
        }
        return requireNonNullElse(root.getMessage(), "no connection");
    }
}
