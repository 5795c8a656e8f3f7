package io.numaresources.kubelet;

import static io.numaresources.kubelet.Verdict.Rejected.SMT_ALIGNMENT;
import static io.numaresources.kubelet.Verdict.Rejected.UNEXPECTED;

import io.numaresources.k8s.Quantities;
import io.numaresources.kubelet.Verdict.Rejected;
import io.numaresources.kubelet.topologymanager.ResourceNeed;
import io.numaresources.kubelet.topologymanager.TopologyHints;
import io.numaresources.model.machine.ZoneSet;
import java.util.List;

/** The resource managers' rejections, in words. */
public final class AdmissionErrors {
    private AdmissionErrors() {}

    public static Rejected partOfACore(int cpus, int threadsPerCore) {
        int below = cpus - cpus % threadsPerCore;
        String message =
                "needs " + ErrorWording.amount(Quantities.CPU, cpus) + ", but full-pcpus-only hands out whole cores of "
                        + threadsPerCore + "; ask for " + (below == 0 ? "" : below + " or ") + (below + threadsPerCore);
        return new Rejected(RejectionCause.WHOLE_CORES, message, 1, SMT_ALIGNMENT);
    }

    public static Rejected tooFewCores(int cpus, int free, boolean afterInitContainers) {
        String message = "needs " + ErrorWording.amount(Quantities.CPU, cpus) + " on whole cores; the node has " + free
                + " free" + (afterInitContainers ? ", as full-pcpus-only does not count on reusing init CPUs" : "");
        return new Rejected(RejectionCause.CPUS, message, Rejected.shortfall(cpus, free), SMT_ALIGNMENT);
    }

    public static Rejected tooFewOnTheNode(String resource, long needed, long free) {
        String message = "needs " + ErrorWording.amount(resource, needed) + "; the node has " + free + " free";
        return new Rejected(RejectionCause.lackOf(resource), message, Rejected.shortfall(needed, free), UNEXPECTED);
    }

    public static Rejected fractionalBytes() {
        String message =
                "needs a fraction of a byte, which the memory manager refuses; write sizes like 1.1Gi in whole Mi";
        return new Rejected(RejectionCause.FRACTIONAL_BYTES, message, 1, UNEXPECTED);
    }

    static Rejected unsupportedPageSize(String resource, int zone) {
        String message = "needs " + resource + ", a page size that zone " + zone
                + " does not support; the kubelet's Static memory manager would crash on this pod";
        return new Rejected(RejectionCause.PAGE_SIZE, message, 1, UNEXPECTED);
    }

    public static Rejected noMemoryOfItsOwn() {
        String message = "has no memory of its own to pin, which the Static memory manager rejects in a Guaranteed pod;"
                + " give it equal requests and limits";
        return new Rejected(RejectionCause.POD_LEVEL_RESOURCES, message, 1, UNEXPECTED);
    }

    static Rejected nothingLeftToShare(String resource, String kubeletReason) {
        String message = "leaves none of its pod-level " + resource
                + " to the containers that share it; raise it, or give every container equal requests and limits";
        return new Rejected(RejectionCause.POD_LEVEL_RESOURCES, message, 1, kubeletReason);
    }

    static Rejected podLevelResourcesOff() {
        String message = "has pod-level resources, and the kubelet's PodLevelResources feature gate is off";
        return new Rejected(RejectionCause.POD_LEVEL_RESOURCES, message, 1, "PodLevelResourcesNotSupported");
    }

    static Rejected tooManyPossibilities() {
        return new Rejected(
                RejectionCause.UNMODELLED,
                "the kubelet could place it in too many ways to check them all",
                1,
                UNEXPECTED);
    }

    /**
     * The memory manager found no zones that include the chosen ones, or none as few as the affinity promised.
     *
     * @param mayWiden the policy would have accepted any number of zones
     * @param alignedWidth how many it accepts otherwise
     */
    public static Rejected noRoomForMemory(
            TopologyHints hints, long chosen, boolean mayWiden, int alignedWidth, long allZones) {
        int widest = mayWiden ? Long.bitCount(allZones) : Math.max(alignedWidth, Long.bitCount(chosen));
        int width = 1;
        for (ResourceNeed need : hints.needs()) {
            if (need.available().atMost(0, allZones, widest) < need.amount()) {
                return tooLittle(need, widest, allZones, UNEXPECTED);
            }
            while (need.available().atMost(0, allZones, width) < need.amount()) {
                width++;
            }
        }
        if (chosen != 0 && !hints.isEmpty()) {
            String message = "needs " + ErrorWording.amounts(hints.needs()) + " in zone " + new ZoneSet(chosen)
                    + ", which the kubelet chooses for it; " + ErrorWording.free(hints.needs());
            return new Rejected(RejectionCause.SCATTERED, message, 0, UNEXPECTED);
        }
        return mayWiden || width > 1 || hints.needs().size() == 1
                ? memoryGroup(hints.needs(), width)
                : scattered(hints.needs(), width, UNEXPECTED);
    }

    public static Rejected scattered(List<ResourceNeed> needs, int width, String kubeletReason) {
        String message = "needs " + ErrorWording.amounts(needs) + " in the same "
                + (width == 1 ? "zone" : width + " zones") + "; " + ErrorWording.free(needs);
        return new Rejected(RejectionCause.SCATTERED, message, 0, kubeletReason);
    }

    public static Rejected memoryGroup(List<ResourceNeed> needs, int width) {
        return memoryGroup(needs, width, UNEXPECTED);
    }

    public static Rejected memoryGroup(List<ResourceNeed> needs, int width, String kubeletReason) {
        String message = "needs " + ErrorWording.amounts(needs) + " in " + ErrorWording.zoneCount(width)
                + ", but the memory manager lets a zone that holds pinned memory serve only the same set of zones again; "
                + ErrorWording.free(needs);
        return new Rejected(RejectionCause.MEMORY_GROUP, message, 0, kubeletReason);
    }

    public static Rejected tooLittle(ResourceNeed need, int width, long zones, String kubeletReason) {
        String message = "needs " + ErrorWording.amount(need.resource(), need.amount()) + " in "
                + ErrorWording.zoneCount(width) + "; " + ErrorWording.free(need);
        double shortfall = Rejected.shortfall(need.amount(), need.available().atMost(0, zones, width));
        return new Rejected(RejectionCause.lackOf(need.resource()), message, shortfall, kubeletReason);
    }
}
