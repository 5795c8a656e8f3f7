package io.numaresources.operator;

import static io.numaresources.runtime.Environment.required;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.ConfigBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.javaoperatorsdk.operator.Operator;
import io.javaoperatorsdk.operator.api.config.ConfigurationService;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.monitoring.micrometer.MicrometerMetricsV2;
import io.javaoperatorsdk.operator.processing.retry.GenericRetry;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.config.MeterFilter;
import io.numaresources.api.Names;
import io.numaresources.k8s.PodName;
import io.numaresources.operator.autoscaling.AutoscalerLoop;
import io.numaresources.operator.cluster.Discovery;
import io.numaresources.operator.cluster.Installation;
import io.numaresources.operator.cluster.OwnedObjects;
import io.numaresources.operator.cluster.ServerWatch;
import io.numaresources.operator.cluster.TopologyCrd;
import io.numaresources.operator.exporters.ExporterReconciler;
import io.numaresources.operator.scheduler.SchedulerReconciler;
import io.numaresources.operator.scheduler.UnboundPods;
import io.numaresources.operator.topology.NodeEvents;
import io.numaresources.operator.topology.NodeHealthMonitor;
import io.numaresources.operator.topology.ReportCleaner;
import io.numaresources.operator.topology.TopologyStatusReconciler;
import io.numaresources.runtime.client.CacheInformers;
import io.numaresources.runtime.client.ClientMapper;
import io.numaresources.runtime.client.EventRecorder;
import io.numaresources.runtime.client.InClusterConfig;
import io.numaresources.runtime.metrics.HealthAndMetricsServer;
import java.time.Clock;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The operator's entry point. */
public final class OperatorMain {
    private static final Logger LOG = LoggerFactory.getLogger(OperatorMain.class);

    private OperatorMain() {}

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
        var installation = new Installation(required(Names.NAMESPACE_VARIABLE), required("RELATED_IMAGE_OPERATOR"));
        String namespace = installation.namespace();
        Clock clock = Clock.systemUTC();
        KubernetesClient client = ClientMapper.whole()
                .clientBuilder()
                .withConfig(InClusterConfig.of(new ConfigBuilder()))
                .build();
        var discovery = new Discovery(client);
        var ready = new AtomicBoolean();
        HealthAndMetricsServer endpoints =
                HealthAndMetricsServer.start(client, discovery::lastTlsProfile, () -> true, ready::get);
        MeterRegistry metrics = endpoints.registry();
        metrics.config().meterFilter(prefixForSdkMeters());
        var leadership = new OperatorLeaderElection(client, namespace, required(Names.POD_NAME_VARIABLE));

        var events = new EventRecorder(client, OwnedObjects.OPERATOR, clock);
        TopologyCrd.createAndAwait(client);
        // The shutdown hook would let passes finish that decide from caches which are ahead of the server.
        ServerWatch.start(
                client,
                namespace,
                OperatorLeaderElection.LEASE,
                discovery,
                () -> Runtime.getRuntime().halt(1));

        var informers = new CacheInformers(namespace);
        boolean otherImagesAllowed = "false".equals(System.getenv("EXPORTER_IMAGE_RESTRICTION"));
        var exporters = new ExporterReconciler(
                client, installation, discovery, informers.cache(), events, clock, otherImagesAllowed);
        var unbound = new UnboundPods();
        var scheduler = new SchedulerReconciler(
                client, installation, discovery, informers.cache(), unbound, events, clock, metrics);
        var autoscaling = new AutoscalerLoop(client, informers, installation, leadership::isLeading, clock);
        // Every pod of the cluster passes through this client, which skips most of each.
        KubernetesClient watching = ClientMapper.forPlacement()
                .clientBuilder()
                .withConfig(client.getConfiguration())
                .build();
        informers.start(watching, new CacheInformers.Listener() {
            @Override
            public void podChanged(PodName name, Pod pod) {
                unbound.put(name, pod);
                autoscaling.pods.put(name, pod);
            }

            @Override
            public void podRemoved(PodName name) {
                unbound.remove(name);
                autoscaling.pods.remove(name);
            }

            @Override
            public void nodeSeen(Node node) {
                autoscaling.nodeSeen(node);
            }

            @Override
            public void nodesChanged() {
                exporters.trigger();
                scheduler.trigger();
            }
        });

        discovery.onChange(exporters::trigger);
        discovery.onChange(scheduler::trigger);
        // A standby has no pass that would read the TLS profile.
        discovery.onChange(discovery::platform);
        var monitor = new NodeHealthMonitor(
                informers,
                new NodeEvents(events, leadership::isLeading, clock),
                new ReportCleaner(client, leadership::isLeading),
                clock,
                metrics);
        monitor.start(client);
        autoscaling.start();
        while (!informers.hasListedPodsAndNodes()) {
            Thread.sleep(50);
        }

        var operator = new Operator(
                ConfigurationService.newOverriddenConfigurationService(settings -> settings.withKubernetesClient(client)
                        .withCloseClientOnStop(false)
                        .withConcurrentReconciliationThreads(4)
                        .withReconciliationTerminationTimeout(Duration.ofSeconds(5))
                        .withLeaderElectionConfiguration(leadership.configuration())
                        .withMetrics(MicrometerMetricsV2.newBuilder(metrics).build())));
        register(operator, exporters);
        register(operator, scheduler);
        register(operator, new TopologyStatusReconciler.OnOperator(client, monitor, events, clock));
        register(operator, new TopologyStatusReconciler.OnScheduler(client, monitor, autoscaling, events, clock));
        operator.start();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            ready.set(false);
            leadership.leave(operator::stop);
            endpoints.close();
            watching.close();
            client.close();
        }));
        ready.set(true);
    }

    private static <P extends HasMetadata> void register(Operator operator, Reconciler<P> reconciler) {
        operator.register(
                reconciler,
                settings -> settings
                        // Annotations, such as the one that pauses, change no generation.
                        .withGenerationAware(false)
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
