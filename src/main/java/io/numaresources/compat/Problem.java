package io.numaresources.compat;

import java.util.List;
import java.util.stream.Collectors;

/** Something that stops a rollout. The message gives the cause and the fix. */
public record Problem(Reason reason, String message) {
    /** Several problems as one, under the first one's reason. */
    public static Problem joined(List<Problem> problems) {
        return new Problem(
                problems.getFirst().reason(),
                problems.stream().map(Problem::message).collect(Collectors.joining(" ")));
    }
}
