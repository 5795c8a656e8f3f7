package io.numaresources.compat;

import java.util.List;
import java.util.stream.Collectors;

/** Something that stops a rollout. The message gives the cause and the fix. */
public record RolloutProblem(RolloutReason reason, String message) {
    /** Several problems as one, under the first one's reason. */
    public static RolloutProblem joined(List<RolloutProblem> problems) {
        return new RolloutProblem(
                problems.getFirst().reason(),
                problems.stream().map(RolloutProblem::message).collect(Collectors.joining(" ")));
    }
}
