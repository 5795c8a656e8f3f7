package io.numaresources.operator;

import static io.numaresources.serving.Environment.required;
import static java.util.Objects.requireNonNull;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.javaoperatorsdk.operator.Operator;
import io.javaoperatorsdk.operator.api.config.ConfigurationService;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.monitoring.micrometer.MicrometerMetricsV2;
import io.javaoperatorsdk.operator.processing.retry.GenericRetry;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.config.MeterFilter;
import io.numaresources.api.Names;
import io.numaresources.operator.cluster.Cluster;
import io.numaresources.operator.cluster.TopologyDefinition;
import io.numaresources.operator.exporters.ExporterReconciler;
import io.numaresources.operator.scheduler.SchedulerReconciler;
import io.numaresources.operator.topology.TopologyReconciler;
import io.numaresources.serving.Endpoints;
import io.numaresources.serving.HeapKeeper;
import io.numaresources.serving.LeanJson;
import io.numaresources.serving.RestoreDetector;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Wires the operator and runs it until it is told to stop. */
public final class OperatorMain {
    /** No watch reports a new server version or a new API. */
    private static final Duration RESYNC = Duration.ofMinutes(1);

    private static final Logger LOG = LoggerFactory.getLogger(OperatorMain.class);

    private OperatorMain() {}

    private static List<Reconciler<?>> reconcilers(Cluster cluster) {
        List<Reconciler<?>> reconcilers = new ArrayList<>();
        reconcilers.add(new ExporterReconciler(cluster, "false".equals(System.getenv("EXPORTER_IMAGE_RESTRICTION"))));
        reconcilers.add(new SchedulerReconciler(cluster));
        reconcilers.addAll(TopologyReconciler.withStatusWriters(cluster));
        return reconcilers;
    }

    public static void main(String[] args) throws InterruptedException {
        try {
            start();
        } catch (RuntimeException e) {
            LOG.error("Cannot start", e);
            System.exit(1);
        }
        new CountDownLatch(1).await();
    }

    private static void start() throws InterruptedException {
        String namespace = required(Names.NAMESPACE_VARIABLE);
        HeapKeeper.start(() -> true);
        KubernetesClient client = LeanJson.whole()
                .clientBuilder()
                .withTaskExecutor(Executors.newVirtualThreadPerTaskExecutor())
                .build();
        // The shutdown hook would let passes finish that decide from caches which are ahead of the server.
        RestoreDetector.everySecond(client, () -> true, () -> "")
                .start(() -> Runtime.getRuntime().halt(1));
        var ready = new AtomicBoolean();
        var live = new AtomicReference<BooleanSupplier>(() -> true);
        Endpoints endpoints =
                Endpoints.start(client, () -> requireNonNull(live.get()).getAsBoolean(), ready::get);
        endpoints.registry().config().meterFilter(prefixForSdkMeters());
        var cluster = new Cluster(
                client, namespace, required("RELATED_IMAGE_OPERATOR"), Clock.systemUTC(), endpoints.registry());
        var leadership = new Leadership(client, namespace, required(Names.POD_NAME_VARIABLE));

        if (!ensureTopologyApi(cluster)) {
            // Run without it, so that status can name the cause. Once it is mended, a restart adds its reconciler.
            live.set(() -> !TopologyDefinition.served(cluster.platform()));
        }
        var operator = new Operator(
                ConfigurationService.newOverriddenConfigurationService(settings -> settings.withKubernetesClient(client)
                        .withCloseClientOnStop(false)
                        .withConcurrentReconciliationThreads(4)
                        .withReconciliationTerminationTimeout(Duration.ofSeconds(5))
                        .withLeaderElectionConfiguration(leadership.configuration())
                        .withMetrics(MicrometerMetricsV2.newBuilder(endpoints.registry())
                                .build())));
        reconcilers(cluster).forEach(reconciler -> register(operator, reconciler));
        operator.start();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            ready.set(false);
            leadership.leave(operator::stop);
            endpoints.close();
            client.close();
        }));
        ready.set(true);
    }

    /** Returns whether the API is served: an informer on one that is not would stop the start. */
    private static boolean ensureTopologyApi(Cluster cluster) throws InterruptedException {
        Instant deadline =
                cluster.clock().instant().plusSeconds(TopologyDefinition.createIfAbsent(cluster.client()) ? 60 : 0);
        while (!TopologyDefinition.served(cluster.platform())) {
            if (cluster.clock().instant().isAfter(deadline)) {
                return false;
            }
            Thread.sleep(100);
        }
        return true;
    }

    private static <P extends HasMetadata> void register(Operator operator, Reconciler<P> reconciler) {
        operator.register(
                reconciler,
                settings -> settings
                        // Annotations, such as the one that pauses, change no generation.
                        .withGenerationAware(false)
                        .withReconciliationMaxInterval(RESYNC)
                        .withRetry(new GenericRetry()
                                .withoutMaxAttempts()
                                .setInitialInterval(250)
                                .setIntervalMultiplier(2)
                                .setMaxInterval(15_000)));
    }

    private static MeterFilter prefixForSdkMeters() {
        return new MeterFilter() {
            @Override
            public Meter.Id map(Meter.Id id) {
                return id.getName().startsWith("numa") ? id : id.withName("numa.operator." + id.getName());
            }
        };
    }
}
