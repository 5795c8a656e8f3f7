package io.numaresources.placement;

import io.numaresources.admission.Verdict;
import io.numaresources.topology.Holding;
import io.numaresources.topology.ZoneSet;
import java.util.function.Supplier;

/** Whether a pod may be bound to a node now. */
public sealed interface Fit {

    /**
     * The kubelet will admit the pod.
     *
     * @param zones where it is expected, if pods arrive in the order of their binds
     * @param aligned whether no narrower placement exists on this machine
     * @param restartSafe false if it leaves a pod that a kubelet restart would kill
     */
    record Fits(ZoneSet zones, Holding holding, boolean aligned, boolean restartSafe) implements Fit {
        /** For a pod that holds nothing exclusively. */
        static final Fits ANYWHERE = new Fits(ZoneSet.NONE, Holding.NOTHING, true, true);
    }

    /**
     * The pod must not be bound there.
     *
     * @param reason one of a few words, fit for a metric's label
     * @param summary the same for every node with this reason
     * @param detail with this node's numbers; lazy, as one node in thousands is shown
     * @param shortfall from 0 to 1, smaller when the pod is closer to fitting
     */
    record Waits(Kind kind, String reason, String summary, Supplier<String> detail, double shortfall) implements Fit {
        public enum Kind {
            NO_ROOM,
            /** Until the next report, which is moments away. */
            PASSING,
            /** For a reason other than room. */
            CLOSED
        }

        static Waits of(Verdict.Refused refused, String note) {
            return new Waits(
                    Kind.NO_ROOM,
                    refused.cause().name(),
                    refused.cause().summary(),
                    () -> refused.message() + note,
                    refused.shortfall());
        }

        static Waits of(Closure closure) {
            Kind kind = closure.kind() == Closure.Kind.CatchingUp ? Kind.PASSING : Kind.CLOSED;
            return new Waits(kind, closure.kind().name(), closure.kind().summary(), closure::detail, 1);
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

        static Waits inFlight(String detail) {
            return new Waits(Kind.PASSING, "PodsInFlight", "node(s) have pods arriving or leaving", () -> detail, 0);
        }
    }
}
