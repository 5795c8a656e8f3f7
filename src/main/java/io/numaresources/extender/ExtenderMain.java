package io.numaresources.extender;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.ConfigBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.numaresources.api.ExtenderSettings;
import io.numaresources.api.Names;
import io.numaresources.k8s.PodName;
import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.runtime.Environment;
import io.numaresources.runtime.client.CacheInformers;
import io.numaresources.runtime.client.ClientMapper;
import io.numaresources.runtime.client.InClusterConfig;
import io.numaresources.runtime.client.RestoreDetector;
import io.numaresources.runtime.metrics.HealthAndMetricsServer;
import io.numaresources.scheduling.cache.SchedulerCache;
import io.numaresources.scheduling.planning.PlanningIndex;
import java.io.IOException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.function.BooleanSupplier;
import org.slf4j.LoggerFactory;

/** The extender's entry point. */
public final class ExtenderMain {
    private static final Duration KUBELETS_TURN = Duration.ofSeconds(3);

    private ExtenderMain() {}

    public static void main(String[] args) {
        try {
            run();
        } catch (IOException | InterruptedException | RuntimeException e) {
            LoggerFactory.getLogger(ExtenderMain.class).error("Cannot go on", e);
            System.exit(1);
        }
    }

    private static void run() throws IOException, InterruptedException {
        var settings = ExtenderSettings.fromJson(Environment.required(ExtenderSettings.VARIABLE));
        Environment.logDebug(settings.debug());
        String namespace = Environment.required(Names.NAMESPACE_VARIABLE);
        InstantSource clock = InstantSource.system();
        ClientMapper json = ClientMapper.forPlacement();
        KubernetesClient client = json.clientBuilder()
                .withConfig(InClusterConfig.of(new ConfigBuilder()
                        // A bind that is sent again later might no longer be safe, or ours to send.
                        .withRequestRetryBackoffLimit(0)
                        .withWatchReconnectInterval(100)))
                .build();

        var live = new CacheInformers(namespace);
        var scheduler = new SchedulerProcess(
                ProcessHandle::allProcesses, System.getenv().getOrDefault(Names.SCHEDULER_ARGUMENT_VARIABLE, ""));
        // The shutdown hook might wait for whatever is stuck.
        var shutdown =
                new LeaderShutdown(scheduler::stop, () -> Runtime.getRuntime().halt(1));
        var restores = RestoreDetector.every(Duration.ofSeconds(1), client, live::isCurrent, live::podsVersion);
        var watchdog = new Watchdog();
        var index = new PlanningIndex();
        var details = new PlanningInformers(client, index);
        BooleanSupplier synced = () -> restores.vouchesForWatches() && details.hasSynced() && !shutdown.hasBegun();
        HealthAndMetricsServer endpoints = HealthAndMetricsServer.start(
                client, Environment::tlsProfile, watchdog::isLive, () -> synced.getAsBoolean() && watchdog.isReady());
        MeterRegistry metrics = endpoints.registry();
        // A series that starts at 1 would hide the first rejection from increase().
        PodInfo.REJECTION_REASONS.forEach(reason -> rejections(metrics, reason));
        live.start(client, new CacheInformers.Listener() {
            @Override
            public void podChanged(PodName name, Pod pod) {
                details.podChanged(name, pod);
            }

            @Override
            public void podRemoved(PodName name) {
                index.removePod(name);
            }

            @Override
            public void podRejected(PodInfo pod) {
                if (pod.has(PodInfo.Trait.BOUND_BY_US)
                        && settings.schedulerNames().contains(pod.scheduler())) {
                    reportRejection(pod, metrics);
                }
            }
        });
        restores.start(() -> shutdown.because("etcd was restored, and the watches of both are silent"));
        watchdog.start(() -> shutdown.because("the cache's lock or the requeuer is stuck"));
        var self = new PodName(namespace, Environment.required(Names.POD_NAME_VARIABLE));
        var lease = new SchedulerLease(
                client, client.leases().inNamespace(namespace).withName(settings.leaseName()), self.name(), clock);
        Thread.ofVirtual().start(() -> resignOnceDeleted(live.cache(), self, shutdown));
        var releaser = new LeaseReleaser(scheduler, lease);
        Thread.ofVirtual().start(releaser::run);
        Thread.ofVirtual().start(new OutageRestarter(lease::isWatched, releaser::killAndRelease)::run);
        ExtenderHandlers verbs =
                ExtenderHandlers.over(live, index, settings, client, synced, lease::isHeld, clock, metrics);
        var server = new ExtenderServer(Names.EXTENDER_PORT, json.mapper(), metrics);
        verbs.serveOn(server);

        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            server.close();
            lease.close();
            live.close();
            endpoints.close();
            client.close();
        }));

        while (!synced.getAsBoolean()) {
            watchdog.progress();
            Thread.sleep(Duration.ofMillis(20));
        }
        LoggerFactory.getLogger(ExtenderMain.class).info("In sync, for the scheduler {}", settings.schedulerName());
        Thread.ofPlatform()
                .name("planning")
                .daemon()
                .start(() -> verbs.planning().run(() -> synced.getAsBoolean() && lease.isHeld(), clock));
        var annotator = new ZoneAnnotator(live.cache(), new PodStatusWriter(client, settings, clock));
        Thread.ofVirtual().start(() -> annotator.run(() -> synced.getAsBoolean() && lease.isHeld()));
        new PodRequeuer(client, live.cache(), verbs.waiting(), settings, lease::isHeld, clock, metrics)
                .run(watchdog::progress);
    }

    /** A kubelet that runs would have stopped both containers by the time that this does. */
    private static void resignOnceDeleted(SchedulerCache cache, PodName self, LeaderShutdown shutdown) {
        try {
            do {
                Thread.sleep(Duration.ofSeconds(1));
            } while (!cache.pod(self).filter(PodInfo::terminating).isPresent());
            Thread.sleep(KUBELETS_TURN);
            shutdown.because("the pod is Terminating, and its kubelet has not stopped it");
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    private static void reportRejection(PodInfo pod, MeterRegistry metrics) {
        String reason = String.valueOf(pod.rejection());
        LoggerFactory.getLogger(ExtenderMain.class).warn("{} refused {} with {}", pod.node(), pod.name(), reason);
        rejections(metrics, reason.startsWith(PodInfo.OUT_OF) ? PodInfo.OUT_OF : reason)
                .increment();
    }

    private static Counter rejections(MeterRegistry metrics, String reason) {
        return metrics.counter("numa.extender.kubelet.refusals", "reason", reason);
    }
}
