package io.numaresources.extender;

import io.fabric8.kubernetes.client.ConfigBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.numaresources.api.ExtenderSettings;
import io.numaresources.api.Names;
import io.numaresources.placement.ClusterLedger;
import io.numaresources.placement.PodFacts;
import io.numaresources.serving.Endpoints;
import io.numaresources.serving.Environment;
import io.numaresources.serving.LeanJson;
import io.numaresources.serving.LiveLedger;
import io.numaresources.serving.RestoreDetector;
import io.numaresources.topology.PodName;
import java.io.IOException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.function.BooleanSupplier;
import org.slf4j.LoggerFactory;

/** Wires the extender and runs it until it is told to stop. */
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
        LeanJson json = LeanJson.forPlacement();
        KubernetesClient client = json.clientBuilder()
                .withConfig(new ConfigBuilder()
                        // A bind that is sent again later might no longer be safe, or ours to send.
                        .withRequestRetryBackoffLimit(0)
                        .withWatchReconnectInterval(100)
                        .build())
                .build();

        var live = new LiveLedger(namespace);
        var scheduler = new SchedulerProcess(
                ProcessHandle::allProcesses, System.getenv().getOrDefault(Names.SCHEDULER_ARGUMENT_VARIABLE, ""));
        // The shutdown hook might wait for whatever is stuck.
        var resignation =
                new Resignation(scheduler::stop, () -> Runtime.getRuntime().halt(1));
        var restores = RestoreDetector.every(Duration.ofSeconds(1), client, live::isCurrent, live::podsVersion);
        var watchdog = new Watchdog();
        BooleanSupplier synced = () -> restores.vouchesForWatches() && !resignation.hasBegun();
        Endpoints endpoints =
                Endpoints.start(client, watchdog::isLive, () -> synced.getAsBoolean() && watchdog.isReady());
        MeterRegistry metrics = endpoints.registry();
        // A series that starts at 1 would hide the first refusal from increase().
        PodFacts.REFUSALS.forEach(reason -> refusals(metrics, reason));
        live.start(client, new LiveLedger.Listener() {
            @Override
            public void podRejected(PodFacts pod) {
                if (pod.has(PodFacts.Trait.BOUND_BY_US) && pod.scheduler().equals(settings.schedulerName())) {
                    reportRefusal(pod, metrics);
                }
            }
        });
        restores.start(() -> resignation.because("etcd was restored, and the watches of both are silent"));
        watchdog.start(() -> resignation.because("the cache's lock or the requeuer is stuck"));
        var self = new PodName(namespace, Environment.required(Names.POD_NAME_VARIABLE));
        var lease = new SchedulerLease(
                client.leases().inNamespace(namespace).withName(settings.leaseName()), self.name(), clock);
        Thread.ofVirtual().start(() -> resignOnceDeleted(live.cache(), self, resignation));
        Verbs verbs = Verbs.over(live, settings, client, synced, lease::isHeld, clock, metrics);
        var server = new VerbServer(Names.EXTENDER_PORT, json.mapper(), metrics);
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
        new Waker(client, live.cache(), verbs.waiting(), settings, lease::isHeld, clock, metrics)
                .run(watchdog::progress);
    }

    /** A kubelet that runs would have stopped both containers by the time that this does. */
    private static void resignOnceDeleted(ClusterLedger cache, PodName self, Resignation resignation) {
        try {
            do {
                Thread.sleep(Duration.ofSeconds(1));
            } while (!cache.pod(self).filter(PodFacts::terminating).isPresent());
            Thread.sleep(KUBELETS_TURN);
            resignation.because("the pod is Terminating, and its kubelet has not stopped it");
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    private static void reportRefusal(PodFacts pod, MeterRegistry metrics) {
        String reason = String.valueOf(pod.refusal());
        LoggerFactory.getLogger(ExtenderMain.class).warn("{} refused {} with {}", pod.node(), pod.name(), reason);
        refusals(metrics, reason.startsWith(PodFacts.OUT_OF) ? PodFacts.OUT_OF : reason)
                .increment();
    }

    private static Counter refusals(MeterRegistry metrics, String reason) {
        return metrics.counter("numa.extender.kubelet.refusals", "reason", reason);
    }
}
