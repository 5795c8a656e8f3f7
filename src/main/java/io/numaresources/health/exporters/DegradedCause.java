package io.numaresources.health.exporters;

import java.util.Collection;
import java.util.stream.Collectors;

/** Something that makes NUMAResourcesOperator Degraded. The message gives the cause and the fix. */
public record DegradedCause(Reason reason, String message) {
    private static final int MAX_NAMES = 5;

    /** Of several problems, the first in this order gives the condition its reason. */
    public enum Reason {
        TopologyApiUnusable,
        ExporterInOtherNamespace,
        ValidationErrorUnderNodeGroups,
        InternalError,
        PodSecurityViolation,
        ExporterPodRefused,
        ExporterNotReady,
        OverlappingNodeGroups,
        NoMatchingNodes,
        CustomUserImage
    }

    /** The first few names, so that a message stays short in a large cluster. */
    public static String some(Collection<String> names) {
        String first = names.stream().sorted().limit(MAX_NAMES).collect(Collectors.joining(", "));
        return names.size() > MAX_NAMES ? "%s and %d more".formatted(first, names.size() - MAX_NAMES) : first;
    }
}
