package io.numaresources.operator.cluster;

import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.ListOptionsBuilder;
import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceDefinition;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.numaresources.runtime.client.ForwardingInformer;
import io.numaresources.runtime.client.RestoreDetector;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The watches that tell when the API server itself has changed, so that the operator need not poll. The CRDs that bear
 * on rendering are watched by name. An upgrade and an etcd restore both restart the server, which breaks every watch.
 */
public final class ServerWatch {
    private static final List<String> DEFINITIONS = List.of(
            TopologyCrd.NAME,
            "servicemonitors.monitoring.coreos.com",
            "machineconfigpools.machineconfiguration.openshift.io",
            "securitycontextconstraints.security.openshift.io");

    private ServerWatch() {}

    /** The watches last as long as the client. */
    public static void start(
            KubernetesClient client, String namespace, String ownLease, Discovery discovery, Runnable onRestore) {
        for (String name : DEFINITIONS) {
            var _ = ForwardingInformer.start(
                    client.apiextensions().v1().customResourceDefinitions().withName(name),
                    CustomResourceDefinition::new,
                    _ -> discovery.mayHaveChanged(),
                    _ -> discovery.mayHaveChanged());
        }
        watchTlsProfile(client, discovery);
        var leases = client.leases().inNamespace(namespace);
        // The lease is renewed every two seconds, so its watch always has a recent resourceVersion.
        ForwardingInformer<Lease> renewals =
                ForwardingInformer.start(leases.withName(ownLease), Lease::new, _ -> {}, _ -> {});
        Supplier<String> presentVersion = () -> {
            String version = leases.list(new ListOptionsBuilder().withLimit(1L).build())
                    .getMetadata()
                    .getResourceVersion();
            discovery.afterReconnecting();
            return version;
        };
        RestoreDetector.afterBreaks(presentVersion, renewals).start(onRestore);
    }

    /** The watch of the profile runs for as long as its CRD exists. */
    private static void watchTlsProfile(KubernetesClient client, Discovery discovery) {
        var profile = new AtomicReference<@Nullable ForwardingInformer<GenericKubernetesResource>>();
        var _ = ForwardingInformer.start(
                client.apiextensions().v1().customResourceDefinitions().withName("apiservers.config.openshift.io"),
                CustomResourceDefinition::new,
                _ -> {
                    if (profile.get() == null) {
                        profile.set(ForwardingInformer.start(
                                Discovery.apiServerConfig(client),
                                GenericKubernetesResource::new,
                                _ -> discovery.mayHaveChanged(),
                                _ -> discovery.mayHaveChanged()));
                    }
                },
                _ -> Optional.ofNullable(profile.getAndSet(null)).ifPresent(ForwardingInformer::close));
    }
}
