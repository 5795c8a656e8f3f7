package io.numaresources.extender;

import io.fabric8.kubernetes.api.model.BindingBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.numaresources.placement.Fit;
import io.numaresources.placement.Placer;
import io.numaresources.placement.PodFacts;
import io.numaresources.serving.LiveLedger;
import io.numaresources.topology.PodName;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The bind verb: judges the pod again, reserves its room in the same step, and only then tells the API server. */
final class Binder {
    private static final Logger LOG = LoggerFactory.getLogger(Binder.class);

    /** A failed bind costs the pod a back-off of a second or more, so it is worth waiting that long for a report. */
    private static final Duration PATIENCE = Duration.ofSeconds(1);

    /** The JDK's client closes a connection that has been idle for 30 s. */
    private static final Duration KEEP_ALIVE = Duration.ofSeconds(20);

    private enum Outcome {
        BOUND,
        CONFLICT,
        NOT_LEADING,
        REFUSED,
        UNKNOWN
    }

    private final KubernetesClient client;
    private final LiveLedger live;
    private final Placer placer;
    private final BooleanSupplier mayBind;
    private final Consumer<String> onDecided;
    private final InstantSource clock;
    private final Map<Outcome, Counter> outcomes = new EnumMap<>(Outcome.class);

    Binder(
            KubernetesClient client,
            LiveLedger live,
            Placer placer,
            BooleanSupplier mayBind,
            Consumer<String> onDecided,
            InstantSource clock,
            MeterRegistry metrics) {
        this.client = client;
        this.live = live;
        this.placer = placer;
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

    Wire.Bound bind(Wire.Bind request) throws InterruptedException {
        var attempt = new Attempt(request);
        boolean leading = mayBind.getAsBoolean();
        if (leading) {
            live.await(PATIENCE, attempt::decide);
        }
        live.update(() -> onDecided.accept(request.uid()));
        Instant reserved = attempt.reserved;
        // The lease may have run out during the wait.
        if (!leading || (reserved != null && !mayBind.getAsBoolean())) {
            if (reserved != null) {
                live.update(() -> live.ledger().unreserve(request.uid(), reserved));
            }
            return answer(request, Outcome.NOT_LEADING, "this scheduler does not hold the lease, or is not in sync");
        }
        return reserved != null ? send(request, reserved) : answer(request, Outcome.CONFLICT, attempt.obstacle);
    }

    /** Without an open connection, each bind of a burst would make a handshake of its own. Runs until interrupted. */
    void keepConnectionOpen() {
        try {
            while (true) {
                Thread.sleep(KEEP_ALIVE);
                try {
                    client.raw("/version");
                } catch (KubernetesClientException e) {
                    LOG.debug("Cannot reach the API server", e);
                }
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    private final class Attempt {
        private final Wire.Bind request;
        private @Nullable Instant reserved;
        private String obstacle = "the NUMA extender does not see the pod waiting";

        Attempt(Wire.Bind request) {
            this.request = request;
        }

        /** Seeing the pod also shows that the ledger has every pod that was bound before it was created. */
        boolean decide() {
            PodFacts pod = live.ledger()
                    .pod(new PodName(request.namespace(), request.name()))
                    .filter(known -> known.uid().equals(request.uid()))
                    .orElse(null);
            if (pod == null || pod.stage() != PodFacts.Stage.PENDING || pod.terminating()) {
                return pod != null;
            }
            Instant now = clock.instant();
            if (placer.fitToBind(pod, request.node(), now) instanceof Fit.Waits waits) {
                obstacle = "node (" + request.node() + "): " + waits.detail().get();
                return waits.kind() != Fit.Waits.Kind.PASSING;
            }
            live.ledger().reserve(pod, request.node(), now);
            reserved = now;
            return true;
        }
    }

    private Wire.Bound send(Wire.Bind request, Instant reserved) {
        var binding = new BindingBuilder()
                .withNewMetadata()
                .withNamespace(request.namespace())
                .withName(request.name())
                .withUid(request.uid())
                .addToAnnotations(PodFacts.BOUND_ANNOTATION, request.uid())
                .endMetadata()
                .withNewTarget()
                .withKind("Node")
                .withName(request.node())
                .endTarget()
                .build();
        try {
            client.raw(
                    "/api/v1/namespaces/%s/pods/%s/binding".formatted(request.namespace(), request.name()),
                    "POST",
                    binding);
            return answer(request, Outcome.BOUND, "");
        } catch (KubernetesClientException e) {
            if (maySucceed(e)) {
                return answer(request, Outcome.UNKNOWN, e.toString());
            }
            live.update(() -> live.ledger().unreserve(request.uid(), reserved));
            return answer(request, Outcome.REFUSED, e.toString());
        }
    }

    /**
     * After a conflict the pod is bound or gone, and the watch will tell which. A webhook that cannot be reached gives
     * a 500, but before anything is stored.
     */
    private static boolean maySucceed(KubernetesClientException failure) {
        boolean stoppedAtAdmission = failure.getCode() == HttpURLConnection.HTTP_INTERNAL_ERROR
                && String.valueOf(failure.getMessage()).contains("failed calling webhook");
        return failure.getCode() == HttpURLConnection.HTTP_CONFLICT
                || (failure.getCode() / 100 != 4 && !stoppedAtAdmission);
    }

    private Wire.Bound answer(Wire.Bind request, Outcome outcome, String error) {
        Objects.requireNonNull(outcomes.get(outcome)).increment();
        if (outcome == Outcome.BOUND) {
            LOG.debug("Bound {}/{} to {}", request.namespace(), request.name(), request.node());
        } else {
            LOG.info("Did not bind {}/{} to {}: {}", request.namespace(), request.name(), request.node(), error);
        }
        return new Wire.Bound(error);
    }
}
