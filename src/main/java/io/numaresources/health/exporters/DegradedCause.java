package io.numaresources.health.exporters;

/** Something that makes NUMAResourcesOperator Degraded. The message gives the cause and the fix. */
public record DegradedCause(Reason reason, String message) {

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
}
