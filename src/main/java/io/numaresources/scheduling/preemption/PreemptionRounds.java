package io.numaresources.scheduling.preemption;

import java.util.Optional;

/** The count of one pod's or one gang's preemptions that came to nothing. */
public final class PreemptionRounds {
    private static final int MOST = 3;

    private int failed;
    private String last = "";

    /** Gives up a plan that has failed, and tells of it. */
    public void abandon(HeldPlan plan, HeldPlan.Progress end, ClusterActions actions) {
        plan.release();
        switch (end) {
            case OUTRANKED -> {}
            case TIMED_OUT -> count(plan, ClusterActions.Waste.TimedOut, plan.describe(end), actions);
            case REFUSED -> count(plan, ClusterActions.Waste.Refused, plan.describe(end), actions);
            case ROOM_TAKEN, WAITING, READY -> count(plan, ClusterActions.Waste.RoomTaken, plan.describe(end), actions);
        }
        plan.pods().forEach(pod -> actions.nominate(pod, ""));
    }

    /** Counts a plan that came to nothing, if it had victims. */
    public void count(HeldPlan plan, ClusterActions.Waste waste, String why, ClusterActions actions) {
        if (!plan.victims().isEmpty()) {
            failed++;
            last = why;
            actions.countWaste(waste, plan.evicted());
            actions.event(
                    plan.pods().getFirst(),
                    true,
                    "PreemptionFailed",
                    "Try %d of %d failed: %s.".formatted(failed, MOST, last));
        }
    }

    /** Present once it may preempt no more. */
    public Optional<String> exhausted() {
        return failed < MOST
                ? Optional.empty()
                : Optional.of("it preempts no more after %d tries, until it is created again; the last time %s"
                        .formatted(MOST, last));
    }
}
