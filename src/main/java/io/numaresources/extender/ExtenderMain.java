package io.numaresources.extender;

import io.fabric8.kubernetes.client.ConfigBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.numaresources.api.ExtenderSettings;
import io.numaresources.api.Names;
import io.numaresources.placement.Placer;
import io.numaresources.placement.PodFacts;
import io.numaresources.placement.WaitingPods;
import io.numaresources.serving.Endpoints;
import io.numaresources.serving.Environment;
import io.numaresources.serving.LiveLedger;
import java.io.IOException;
import java.time.Duration;
import java.time.InstantSource;
import org.slf4j.LoggerFactory;

/** Wires the extender and runs it until it is told to stop. */
public final class ExtenderMain {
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
        KubernetesClient client = new KubernetesClientBuilder()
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
            if (pod.scheduler().equals(settings.schedulerName())) {
                reportRefusal(pod, metrics);
            }
        });
        var lease = new SchedulerLease(
                client.leases().inNamespace(namespace).withName(settings.leaseName()),
                Environment.required(Names.POD_NAME_VARIABLE),
                clock);
        var placer = new Placer(live.ledger(), settings);
        var waiting = new WaitingPods(live.ledger(), placer);
        var judge = new Judge(live, placer, waiting, live::isCurrent, clock);
        var binder = new Binder(
                client, live, placer, () -> live.isCurrent() && lease.isHeld(), judge::bindDecided, clock, metrics);
        VerbServer server = new VerbServer(Names.EXTENDER_PORT, metrics)
                .serve("filter", Wire.Candidates.class, judge::filter)
                .serve("prioritize", Wire.Candidates.class, judge::prioritize)
                .serve("preempt", Wire.Preemption.class, judge::preempt)
                .serve("bind", Wire.Bind.class, binder::bind);
        server.start();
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
        new Waker(client, live, waiting, settings, lease::isHeld, clock, metrics).run();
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
