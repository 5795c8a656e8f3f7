package io.numaresources.scheduling;

import io.numaresources.k8s.PodName;
import io.numaresources.k8s.ShortText;
import io.numaresources.kubelet.Verdict;
import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.model.machine.Allocation;
import io.numaresources.model.machine.ZoneSet;
import java.util.List;
import java.util.function.Supplier;

/** The answer to whether a pod may be bound to a node now. */
public sealed interface FilterResult {

    /** Whether the pod must wait for room on the node. */
    default boolean lacksRoom() {
        return this instanceof Waits waits && waits.kind() == Waits.Kind.NO_ROOM;
    }

    /** Whether the pod must wait only until the node's next report. */
    default boolean isTransient() {
        return this instanceof Waits waits && waits.kind() == Waits.Kind.TRANSIENT;
    }

    /**
     * The kubelet will admit the pod.
     *
     * @param zones where it is expected, if pods arrive in the order of their binds
     * @param aligned whether no narrower placement exists on this machine
     * @param restartSafe false if it leaves a pod that a kubelet restart would kill
     */
    record Fits(ZoneSet zones, Allocation allocation, boolean aligned, boolean restartSafe) implements FilterResult {
        /** For a pod that holds nothing exclusively. */
        public static final Fits ANYWHERE = new Fits(ZoneSet.NONE, Allocation.NOTHING, true, true);
    }

    /**
     * The pod must not be bound there.
     *
     * @param reason one of a few words, fit for a metric's label
     * @param summary the same for every node with this reason
     * @param detail with this node's numbers; lazy, as one node in thousands is shown
     * @param shortfall from 0 to 1, smaller when the pod is closer to fitting
     */
    record Waits(Kind kind, String reason, String summary, Supplier<String> detail, double shortfall)
            implements FilterResult {
        public enum Kind {
            NO_ROOM,
            /** Until the next report, which is moments away. */
            TRANSIENT,
            /** For a reason other than room. */
            CLOSED
        }

        public static Waits of(Verdict.Rejected rejected, String note) {
            return new Waits(
                    Kind.NO_ROOM,
                    rejected.cause().name(),
                    rejected.cause().summary(),
                    () -> rejected.message() + note,
                    rejected.shortfall());
        }

        public static Waits of(NodeUnavailable unavailable) {
            Kind kind = unavailable.kind() == NodeUnavailable.Kind.CatchingUp ? Kind.TRANSIENT : Kind.CLOSED;
            return new Waits(kind, unavailable.kind().name(), unavailable.kind().summary(), unavailable::detail, 1);
        }

        public static Waits reservedFor(List<PodInfo> claims) {
            return new Waits(
                    Kind.NO_ROOM,
                    "Reserved",
                    "node(s) keep their room for pods with a better claim",
                    () -> "its room is reserved for "
                            + ShortText.some(claims.stream().map(PodInfo::name).toList()),
                    0);
        }

        public static Waits misaligned(String policy, String why) {
            return new Waits(
                    Kind.NO_ROOM,
                    "TopologyPolicy",
                    "node(s) would not meet the pod's topology-policy",
                    () -> "its topology-policy is %s, and %s".formatted(policy, why),
                    0);
        }

        public static Waits repelled(ZoneSet zones, List<PodName> others) {
            return new Waits(
                    Kind.NO_ROOM,
                    "ZoneAntiAffinity",
                    "node(s) would put the pod in a zone that zone-anti-affinity forbids",
                    () ->
                            "the kubelet would put it in zone %s with %s, which zone-anti-affinity forbids; it takes the lowest zone with room"
                                    .formatted(zones, ShortText.some(others)),
                    0);
        }

        /** For a reason that lies with the pod, and so is the same on every node. */
        public static Waits everywhere(String reason, String text) {
            return new Waits(Kind.CLOSED, reason, text, () -> text, 1);
        }

        static Waits reservedOn(String node) {
            return new Waits(
                    Kind.CLOSED,
                    "BindInDoubt",
                    "node(s) are not the one of an earlier bind that may still succeed",
                    () -> "an earlier bind to " + node
                            + " got no clear answer and may still succeed, so the pod can go only there",
                    1);
        }

        public static Waits inFlight(String detail) {
            return new Waits(Kind.TRANSIENT, "PodsInFlight", "node(s) have pods arriving or leaving", () -> detail, 0);
        }
    }
}
