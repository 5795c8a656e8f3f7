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
        int victims = plan.victims().size();
        if (victims > 0 && end != HeldPlan.Progress.OUTRANKED) {
            failed++;
            last = plan.describe(end);
            if (end != HeldPlan.Progress.REFUSED) {
                actions.countWaste(
                        end == HeldPlan.Progress.TIMED_OUT
                                ? ClusterActions.Waste.TimedOut
                                : ClusterActions.Waste.RoomTaken,
                        victims);
            }
            actions.event(
                    plan.pods().getFirst(),
                    true,
                    "PreemptionFailed",
                    "Try %d of %d failed: %s.".formatted(failed, MOST, last));
        }
        plan.pods().forEach(pod -> actions.nominate(pod, ""));
    }

    /** Present once it may preempt no more. */
    public Optional<String> exhausted() {
        return failed < MOST
                ? Optional.empty()
                : Optional.of("it preempts no more after %d tries; the last time %s".formatted(MOST, last));
    }
}
