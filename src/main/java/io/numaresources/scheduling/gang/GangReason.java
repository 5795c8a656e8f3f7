package io.numaresources.scheduling.gang;

import static java.util.Objects.requireNonNull;

import io.numaresources.k8s.PodName;
import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.scheduling.preemption.ClusterActions;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Why a gang waits, and what each member was last told. A pod's message changes only when it is tried again. */
final class GangReason {
    static final String NOT_OFFERED = "to which kube-scheduler offers no node; that pod's own message says why";

    /** A large gang's reason changes with each pod that is created, and each change would cost a write to every member. */
    private static final Duration STEADY = Duration.ofSeconds(1);

    private final PodName gang;
    private final ClusterActions actions;
    private final Map<String, String> told = new ConcurrentHashMap<>();
    private volatile String text = "";
    private Instant since = Instant.MIN;
    private String announced = "";

    GangReason(PodName gang, ClusterActions actions) {
        this.gang = gang;
        this.actions = actions;
    }

    /** Every member is told this, the one that it names included. */
    static String noNodeFor(PodName gang, PodName member, String why) {
        return "its gang %s cannot start without its member %s, %s".formatted(gang, member, why);
    }

    /** The empty text means that the members need not wait for each other. Returns whether it is new. */
    boolean set(String next, Instant now) {
        boolean changed = !next.equals(text);
        if (changed) {
            text = next;
            since = now;
        }
        return changed;
    }

    String tell(PodInfo pod, GangCensus census) {
        String own = census.faults().getOrDefault(pod.uid(), text);
        String message = own.isEmpty() ? "its gang %s is being planned".formatted(gang) : own;
        told.put(pod.uid(), message);
        return message;
    }

    /** Has the members tried again whose messages are out of date. */
    void announce(GangCensus census, Instant now) {
        if (!text.isEmpty() && now.isBefore(since.plus(STEADY))) {
            return;
        }
        if (!text.isEmpty() && !text.equals(announced) && !census.pending().isEmpty()) {
            actions.event(census.pending().getFirst(), false, "WaitingForGang", "It waits, as " + text + ".");
        }
        announced = text;
        boolean free = census.needed() <= 1;
        for (PodInfo pod : census.pending()) {
            if (free || !text.isEmpty()) {
                refresh(pod, text);
            }
        }
        census.faulty()
                .forEach(pod -> refresh(pod, requireNonNull(census.faults().get(pod.uid()))));
    }

    private void refresh(PodInfo pod, String message) {
        String last = told.get(pod.uid());
        if (last != null && !last.equals(message) && told.remove(pod.uid(), last)) {
            actions.requeue(pod);
        }
    }
}
