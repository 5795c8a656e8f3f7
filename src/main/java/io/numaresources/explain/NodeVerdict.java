package io.numaresources.explain;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The answer to whether a pod fits one node.
 *
 * @param zones where it is expected; empty if it does not fit or holds nothing exclusively
 * @param reason one word for why it does not fit
 * @param changes to its requests, with which it would
 * @param fix for what keeps the node from being judged
 * @param warnings about a placement that will be made all the same
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record NodeVerdict(
        String node,
        boolean fits,
        List<Integer> zones,
        @Nullable String reason,
        String message,
        List<SmallestChange.Change> changes,
        @Nullable String fix,
        List<String> warnings) {}
