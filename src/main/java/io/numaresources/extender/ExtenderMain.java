package io.numaresources.extender;

import io.fabric8.kubernetes.client.ConfigBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.numaresources.api.ExtenderSettings;
import io.numaresources.api.Names;
import io.numaresources.placement.PodFacts;
import io.numaresources.serving.Endpoints;
import io.numaresources.serving.Environment;
import io.numaresources.serving.HeapKeeper;
import io.numaresources.serving.LeanJson;
import io.numaresources.serving.LiveLedger;
import java.io.IOException;
import java.time.Duration;
import java.time.InstantSource;
import org.slf4j.LoggerFactory;

/** Wires the extender and runs it until it is told to stop. */
public final class ExtenderMain {
    /** Enough for the JVM to compile what each request and each event goes through. */
    private static final int REHEARSED_BURSTS = 20;

    private static final Duration LULL = Duration.ofMillis(500);

    /** A full collection would hold up a burst. */
    private static final Duration CALM = Duration.ofSeconds(2);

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
        Endpoints endpoints = Endpoints.start(client, () -> true, live::isCurrent);
        MeterRegistry metrics = endpoints.registry();
        // A series that starts at 1 would hide the first refusal from increase().
        PodFacts.REFUSALS.forEach(reason -> refusals(metrics, reason));
        live.watch(client, pod -> {
            if (pod.has(PodFacts.Trait.BOUND_BY_US) && pod.scheduler().equals(settings.schedulerName())) {
                reportRefusal(pod, metrics);
            }
        });
        var lease = new SchedulerLease(
                client.leases().inNamespace(namespace).withName(settings.leaseName()),
                Environment.required(Names.POD_NAME_VARIABLE),
                clock);
        Verbs verbs = Verbs.over(live, settings, client, live::isCurrent, lease::isHeld, metrics);
        var server = new VerbServer(Environment.port(Names.EXTENDER_PORT), json.mapper(), metrics);
        verbs.serveOn(server);
        HeapKeeper.start(() -> server.idleFor().compareTo(CALM) > 0);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            server.close();
            lease.close();
            live.close();
            endpoints.close();
            client.close();
        }));

        while (!live.isCurrent()) {
            Thread.sleep(Duration.ofMillis(20));
        }
        LoggerFactory.getLogger(ExtenderMain.class).info("In sync, for the scheduler {}", settings.schedulerName());
        Thread.ofPlatform().name("rehearsal").daemon().start(() -> rehearse(json, settings, server));
        Thread.ofVirtual().start(verbs.binder()::keepConnectionOpen);
        new Waker(client, live, verbs.waiting(), settings, lease::isHeld, clock, metrics).run();
    }

    /** Gives way whenever kube-scheduler has real work. */
    private static void rehearse(LeanJson json, ExtenderSettings settings, VerbServer real) {
        try (var rehearsal = new Rehearsal(json, settings)) {
            for (int i = 0; i < REHEARSED_BURSTS; i++) {
                while (real.idleFor().compareTo(LULL) < 0) {
                    Thread.sleep(LULL);
                }
                rehearsal.burst();
            }
        } catch (IOException | InterruptedException | RuntimeException e) {
            LoggerFactory.getLogger(ExtenderMain.class).warn("Cannot warm up, so the first pods will be slower", e);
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
