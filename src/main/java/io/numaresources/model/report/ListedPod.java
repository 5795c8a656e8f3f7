package io.numaresources.model.report;

import io.numaresources.k8s.PodName;
import io.numaresources.model.machine.Allocation;
import io.numaresources.model.machine.CpuSet;
import io.numaresources.model.machine.ZoneSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A pod that the kubelet lists.
 *
 * @param uid null while the exporter cannot tell which pod of the API this is
 * @param mirrored whether it is a static pod, and the uid that of its mirror
 * @param unlisted null when the pod has no init containers, or when the exporter did not see it admitted
 * @param readmitted whether the kubelet has restarted since the last of the pod's containers started
 * @param contested whether other pods freed CPUs while it was admitted, so that its containers may have reused none of
 *     its init containers'; only while {@code unlisted} is null
 * @param containers the zones of each container that holds something; empty unless they differ
 */
public record ListedPod(
        PodName name,
        @Nullable String uid,
        boolean mirrored,
        Allocation listed,
        @Nullable Unlisted unlisted,
        boolean readmitted,
        boolean contested,
        Map<String, ZoneSet> containers) {

    /** A tenant's pods must not make a report too large to store. */
    private static final int MOST_CONTAINERS = 32;

    public ListedPod(
            PodName name, @Nullable String uid, boolean mirrored, Allocation listed, @Nullable Unlisted unlisted) {
        this(name, uid, mirrored, listed, unlisted, false, false, Map.of());
    }

    /** What init containers hold, which the kubelet does not list. */
    public record Unlisted(Allocation forLife, List<Allocation.MemoryBlock> untilStarted) {
        public static final Unlisted NOTHING = new Unlisted(Allocation.NOTHING, List.of());

        public Unlisted {
            untilStarted = List.copyOf(untilStarted);
        }
    }

    public ListedPod with(Unlisted known) {
        return new ListedPod(name, uid, mirrored, listed, known, readmitted, false, containers);
    }

    public ListedPod withContested(boolean value) {
        return new ListedPod(name, uid, mirrored, listed, unlisted, readmitted, value, containers);
    }

    public ListedPod withContainers(Map<String, ZoneSet> zones) {
        boolean differ =
                zones.size() <= MOST_CONTAINERS && Set.copyOf(zones.values()).size() > 1;
        return new ListedPod(
                name, uid, mirrored, listed, unlisted, readmitted, contested, differ ? Map.copyOf(zones) : Map.of());
    }

    public ListedPod asReadmitted() {
        return new ListedPod(name, uid, mirrored, listed, unlisted, true, contested, containers);
    }

    /** All that the pod is known to hold once its init containers are done. */
    public Allocation running() {
        return unlisted == null ? listed : listed.plus(unlisted.forLife());
    }

    /** All that the pod is known to hold until then. */
    public Allocation starting() {
        return unlisted == null || unlisted.untilStarted().isEmpty()
                ? running()
                : running().plus(new Allocation(CpuSet.EMPTY, unlisted.untilStarted(), List.of()));
    }
}
