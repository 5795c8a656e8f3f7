package io.numaresources.kubelet;

/**
 * One way that a kubelet may behave, in the rules that differ between releases and feature gates.
 *
 * @param guardsMemoryGroups the memory manager checks the topology manager's choice against its groups
 */
public record KubeletBehavior(
        boolean guardsMemoryGroups, DeviceHints deviceHints, PodLevelResources podLevelResources) {
    /** The zones that the device manager forms its hints from. */
    public enum DeviceHints {
        ALL_ZONES,
        ZONES_WITH_DEVICES
    }

    /** What becomes of a pod with {@code spec.resources}. Of two, the later one pins more. */
    public enum PodLevelResources {
        /** The kubelet rejects it. */
        REJECTED,
        /** The CPU and memory managers pass over it. */
        UNPINNED,
        /** The kubelet does not know the field, and pins what the containers of a Guaranteed pod request. */
        IGNORED,
        /** The managers pin its Guaranteed containers or, at pod scope, its whole budget. */
        MANAGED
    }
}
