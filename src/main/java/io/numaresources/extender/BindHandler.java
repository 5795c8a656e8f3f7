package io.numaresources.extender;

import io.fabric8.kubernetes.api.model.BindingBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.numaresources.k8s.PodName;
import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.kubelet.pod.PodMetadata;
import io.numaresources.scheduling.FilterResult;
import io.numaresources.scheduling.NodeEvaluator;
import io.numaresources.scheduling.cache.ContainerZones;
import io.numaresources.scheduling.cache.NodeSnapshot;
import io.numaresources.scheduling.cache.Reservation;
import io.numaresources.scheduling.cache.SchedulerCache;
import io.numaresources.scheduling.gang.Gangs;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The extender's bind verb: judges the pod again, reserves its room, and only then tells the API server. */
final class BindHandler {
    private static final Logger LOG = LoggerFactory.getLogger(BindHandler.class);

    /** A failed bind costs the pod a back-off of a second or more, so it is worth waiting that long for a report. */
    private static final Duration PATIENCE = Duration.ofSeconds(1);

    private static final int TOO_MANY_REQUESTS = 429;

    private enum Outcome {
        BOUND,
        CONFLICT,
        NOT_LEADING,
        REFUSED,
        UNKNOWN
    }

    private final KubernetesClient client;
    private final SchedulerCache cache;
    private final NodeEvaluator evaluator;
    private final Gangs gangs;
    private final BooleanSupplier mayBind;
    private final Consumer<String> onDecided;
    private final InstantSource clock;
    private final Map<Outcome, Counter> outcomes = new EnumMap<>(Outcome.class);

    BindHandler(
            KubernetesClient client,
            SchedulerCache cache,
            NodeEvaluator evaluator,
            Gangs gangs,
            BooleanSupplier mayBind,
            Consumer<String> onDecided,
            InstantSource clock,
            MeterRegistry metrics) {
        this.client = client;
        this.cache = cache;
        this.evaluator = evaluator;
        this.gangs = gangs;
        this.mayBind = mayBind;
        this.onDecided = onDecided;
        this.clock = clock;
        for (Outcome outcome : Outcome.values()) {
            outcomes.put(
                    outcome,
                    Counter.builder("numa.extender.binds")
                            .description("Binds that kube-scheduler asked for")
                            .tag("outcome", outcome.name().toLowerCase(Locale.ROOT))
                            .register(metrics));
        }
    }

    ExtenderApi.Bound bind(ExtenderApi.Bind request) throws InterruptedException {
        Optional<String> withheld = mayBind.getAsBoolean() ? awaitGang(request) : Optional.empty();
        if (withheld.isPresent()) {
            onDecided.accept(request.uid());
            return answer(request, Outcome.CONFLICT, withheld.get());
        }
        var attempt = new Reserving(request);
        boolean leading = mayBind.getAsBoolean();
        if (leading) {
            cache.notifier().retryOnChange(PATIENCE, attempt::decide);
        }
        onDecided.accept(request.uid());
        Reservation reservation = attempt.reservation;
        // The lease may have run out during the wait.
        if (!leading || (reservation != null && !mayBind.getAsBoolean())) {
            if (reservation != null) {
                cache.release(reservation);
            }
            return answer(request, Outcome.NOT_LEADING, "this scheduler does not hold the lease, or is not in sync");
        }
        return reservation != null
                ? send(request, reservation, attempt.zones)
                : answer(request, Outcome.CONFLICT, attempt.obstacle);
    }

    /** Returns why the pod may not be bound. A dry run comes first, so that a gang with a member that would be refused never starts. */
    private Optional<String> awaitGang(ExtenderApi.Bind request) throws InterruptedException {
        var pod = new PodName(request.namespace(), request.name());
        if (gangs.gathers(pod, request.uid())) {
            try {
                post(request, "", "?dryRun=All");
            } catch (KubernetesClientException e) {
                // A server that is busy says nothing about this pod.
                if (!maySucceed(e) && e.getCode() != TOO_MANY_REQUESTS) {
                    gangs.refuse(
                            pod,
                            request.uid(),
                            e.getStatus() == null ? e.toString() : e.getStatus().getMessage());
                }
            }
        }
        try {
            return gangs.awaitTheOthers(pod, request.uid(), clock.instant()).get(1, TimeUnit.MINUTES);
        } catch (ExecutionException | TimeoutException _) {
            return Optional.of("the other members of its gang did not come");
        }
    }

    private final class Reserving {
        private final ExtenderApi.Bind request;
        private @Nullable Reservation reservation;
        private String zones = "";
        private String obstacle = "the NUMA extender does not see the pod waiting";

        Reserving(ExtenderApi.Bind request) {
            this.request = request;
        }

        /** Returns false to be called again after the cache's next change. */
        boolean decide() {
            // Seeing the pod also shows that the cache has every pod that was bound before it was created.
            PodInfo pod = cache.pod(new PodName(request.namespace(), request.name()))
                    .filter(known -> known.uid().equals(request.uid()))
                    .orElse(null);
            if (pod == null || pod.stage() != PodInfo.Stage.PENDING || pod.terminating()) {
                return pod != null;
            }
            Instant now = clock.instant();
            NodeSnapshot node = cache.snapshot(request.node());
            if (evaluator.fitToBind(pod, node, now) instanceof FilterResult.Waits waits) {
                obstacle = "node (" + request.node() + "): " + waits.detail().get();
                return !waits.isTransient();
            }
            obstacle = "node (" + request.node() + "): it changed each time that the pod was judged";
            zones = ContainerZones.text(ContainerZones.expected(pod, node.info().orElseThrow()));
            reservation = cache.tryReserve(pod, node, now).orElse(null);
            return reservation != null;
        }
    }

    private void post(ExtenderApi.Bind request, String zones, String query) {
        var binding = new BindingBuilder()
                .withNewMetadata()
                .withNamespace(request.namespace())
                .withName(request.name())
                .withUid(request.uid())
                .addToAnnotations(PodInfo.BOUND_ANNOTATION, request.uid())
                .addToAnnotations(zones.isEmpty() ? Map.of() : Map.of(PodMetadata.ZONES_ANNOTATION, zones))
                .endMetadata()
                .withNewTarget()
                .withKind("Node")
                .withName(request.node())
                .endTarget()
                .build();
        client.raw(
                "/api/v1/namespaces/%s/pods/%s/binding%s".formatted(request.namespace(), request.name(), query),
                "POST",
                binding);
    }

    private ExtenderApi.Bound send(ExtenderApi.Bind request, Reservation reservation, String zones) {
        try {
            post(request, zones, "");
            return answer(request, Outcome.BOUND, "");
        } catch (KubernetesClientException e) {
            if (maySucceed(e)) {
                return answer(request, Outcome.UNKNOWN, e.toString());
            }
            cache.release(reservation);
            return answer(request, Outcome.REFUSED, e.toString());
        }
    }

    /** Only a 4xx proves that nothing was stored. After a conflict the pod is bound or gone, and the watch will tell. */
    private static boolean maySucceed(KubernetesClientException failure) {
        return failure.getCode() == HttpURLConnection.HTTP_CONFLICT || failure.getCode() / 100 != 4;
    }

    private ExtenderApi.Bound answer(ExtenderApi.Bind request, Outcome outcome, String error) {
        Objects.requireNonNull(outcomes.get(outcome)).increment();
        if (outcome == Outcome.BOUND) {
            LOG.debug("Bound {}/{} to {}", request.namespace(), request.name(), request.node());
        } else {
            LOG.info("Did not bind {}/{} to {}: {}", request.namespace(), request.name(), request.node(), error);
        }
        return new ExtenderApi.Bound(error);
    }
}
