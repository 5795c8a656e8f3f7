package io.numaresources.e2e;

import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** Holds the status of both resources to what the cluster shows, once a second until it is closed. */
final class StatusAudit implements AutoCloseable {
    /** No event tells of a lease that has run out, so the operator may see that only in its next pass, 10 s on. */
    private static final Duration ALLOWED_LAG = Duration.ofSeconds(15);

    /** For how long each thing was so, to about a second. */
    static final class Spells {
        Duration noScheduler = Duration.ZERO;
        Duration nodeClosed = Duration.ZERO;
        Duration noOperator = Duration.ZERO;
        Duration longestLag = Duration.ZERO;
    }

    private final Lab lab;
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    private final Future<?> looks;
    private final Map<String, Instant> untrueSince = new HashMap<>();
    private final Set<String> overdue = new TreeSet<>();
    private Instant lastLook = Instant.now();
    private Spells spells = new Spells();

    StatusAudit(Lab lab) {
        this.lab = lab;
        looks = timer.scheduleWithFixedDelay(this::look, 0, 1, TimeUnit.SECONDS);
    }

    /** Since the last call. */
    synchronized Spells takeSpells() {
        Spells taken = spells;
        spells = new Spells();
        return taken;
    }

    /** What status has gone on saying wrongly for too long. */
    synchronized Set<String> untruths() {
        if (looks.state() == Future.State.FAILED) {
            throw new AssertionError("The audit of status stopped", looks.exceptionNow());
        }
        return Set.copyOf(overdue);
    }

    private void look() {
        try {
            note(ClusterState.read(lab));
        } catch (KubernetesClientException _) {
            // The API server is away, and the next look accounts for the time.
        }
    }

    private synchronized void note(ClusterState state) {
        Duration passed = Duration.between(lastLook, state.time());
        lastLook = state.time();
        // Without an operator and an API server, nobody can write status.
        boolean kept = state.operatorActs() && passed.compareTo(ClusterState.OPERATOR_SILENCE) < 0;
        spells.noOperator = spells.noOperator.plus(kept ? Duration.ZERO : passed);
        spells.noScheduler = spells.noScheduler.plus(state.canBind() ? Duration.ZERO : passed);
        spells.nodeClosed = spells.nodeClosed.plus(state.everyNodeIsOpen() ? Duration.ZERO : passed);

        List<String> untruths = kept ? state.untruths() : List.of();
        untrueSince.keySet().retainAll(untruths);
        for (String untruth : untruths) {
            Duration lag = Duration.between(untrueSince.computeIfAbsent(untruth, _ -> state.time()), state.time());
            if (lag.compareTo(spells.longestLag) > 0) {
                spells.longestLag = lag;
            }
            if (lag.compareTo(ALLOWED_LAG) > 0 && overdue.add(untruth)) {
                System.out.println(untruth + "\n" + ClusterDump.of(lab));
            }
        }
    }

    @Override
    public void close() {
        timer.close();
    }
}
