package io.numaresources.admission;

import static io.numaresources.admission.Verdict.Refused.SMT_ALIGNMENT;
import static io.numaresources.admission.Verdict.Refused.UNEXPECTED;

import io.numaresources.admission.Verdict.Refused;
import io.numaresources.topology.ZoneSet;
import java.util.List;

/** The resource managers' refusals, in words. */
final class Refusals {
    private Refusals() {}

    static Refused partOfACore(int cpus, int threadsPerCore) {
        int below = cpus - cpus % threadsPerCore;
        String message =
                "needs " + Phrases.amount(Quantities.CPU, cpus) + ", but full-pcpus-only hands out whole cores of "
                        + threadsPerCore + "; ask for " + (below == 0 ? "" : below + " or ") + (below + threadsPerCore);
        return new Refused(Cause.WHOLE_CORES, message, 1, SMT_ALIGNMENT);
    }

    static Refused tooFewCores(int cpus, int free, boolean afterInitContainers) {
        String message = "needs " + Phrases.amount(Quantities.CPU, cpus) + " on whole cores; the node has " + free
                + " free" + (afterInitContainers ? ", as full-pcpus-only does not count on reusing init CPUs" : "");
        return new Refused(Cause.CPUS, message, Refused.shortfall(cpus, free), SMT_ALIGNMENT);
    }

    static Refused tooFewOnTheNode(String resource, long needed, long free) {
        String message = "needs " + Phrases.amount(resource, needed) + "; the node has " + free + " free";
        return new Refused(Cause.lackOf(resource), message, Refused.shortfall(needed, free), UNEXPECTED);
    }

    static Refused fractionalBytes() {
        String message =
                "needs a fraction of a byte, which the memory manager refuses; write sizes like 1.1Gi in whole Mi";
        return new Refused(Cause.FRACTIONAL_BYTES, message, 1, UNEXPECTED);
    }

    static Refused unsupportedPageSize(String resource, int zone) {
        String message = "needs " + resource + ", a page size that zone " + zone
                + " does not support; the kubelet's Static memory manager would crash on this pod";
        return new Refused(Cause.PAGE_SIZE, message, 1, UNEXPECTED);
    }

    static Refused noMemoryOfItsOwn() {
        String message = "has no memory of its own to pin, which the Static memory manager rejects in a Guaranteed pod;"
                + " give it equal requests and limits";
        return new Refused(Cause.POD_LEVEL_RESOURCES, message, 1, UNEXPECTED);
    }

    static Refused nothingLeftToShare(String resource, String kubeletReason) {
        String message = "leaves none of its pod-level " + resource
                + " to the containers that share it; raise it, or give every container equal requests and limits";
        return new Refused(Cause.POD_LEVEL_RESOURCES, message, 1, kubeletReason);
    }

    static Refused podLevelResourcesOff() {
        String message = "has pod-level resources, and the kubelet's PodLevelResources feature gate is off";
        return new Refused(Cause.POD_LEVEL_RESOURCES, message, 1, "PodLevelResourcesNotSupported");
    }

    static Refused tooManyPossibilities() {
        return new Refused(
                Cause.UNMODELLED, "the kubelet could place it in too many ways to check them all", 1, UNEXPECTED);
    }

    /**
     * The memory manager found no zones that include the chosen ones, or none as few as the affinity promised.
     *
     * @param mayWiden the policy would have accepted any number of zones
     * @param alignedWidth how many it accepts otherwise
     */
    static Refused noRoomForMemory(Hints hints, long chosen, boolean mayWiden, int alignedWidth, long allZones) {
        int widest = mayWiden ? Long.bitCount(allZones) : Math.max(alignedWidth, Long.bitCount(chosen));
        int width = 1;
        for (Need need : hints.needs()) {
            if (need.available().atMost(0, allZones, widest) < need.amount()) {
                return tooLittle(need, widest, allZones, UNEXPECTED);
            }
            while (need.available().atMost(0, allZones, width) < need.amount()) {
                width++;
            }
        }
        if (chosen != 0 && !hints.isEmpty()) {
            String message = "needs " + Phrases.amounts(hints.needs()) + " in zone " + new ZoneSet(chosen)
                    + ", which the kubelet chooses for it; " + Phrases.free(hints.needs());
            return new Refused(Cause.SCATTERED, message, 0, UNEXPECTED);
        }
        return mayWiden || width > 1 || hints.needs().size() == 1
                ? memoryGroup(hints.needs(), width)
                : scattered(hints.needs(), width, UNEXPECTED);
    }

    static Refused scattered(List<Need> needs, int width, String kubeletReason) {
        String message = "needs " + Phrases.amounts(needs) + " in the same " + (width == 1 ? "zone" : width + " zones")
                + "; " + Phrases.free(needs);
        return new Refused(Cause.SCATTERED, message, 0, kubeletReason);
    }

    static Refused memoryGroup(List<Need> needs, int width) {
        return memoryGroup(needs, width, UNEXPECTED);
    }

    static Refused memoryGroup(List<Need> needs, int width, String kubeletReason) {
        String message = "needs " + Phrases.amounts(needs) + " in " + Phrases.zoneCount(width)
                + ", but the memory manager lets a zone that holds pinned memory serve only the same set of zones again; "
                + Phrases.free(needs);
        return new Refused(Cause.MEMORY_GROUP, message, 0, kubeletReason);
    }

    static Refused tooLittle(Need need, int width, long zones, String kubeletReason) {
        String message = "needs " + Phrases.amount(need.resource(), need.amount()) + " in " + Phrases.zoneCount(width)
                + "; " + Phrases.free(need);
        double shortfall = Refused.shortfall(need.amount(), need.available().atMost(0, zones, width));
        return new Refused(Cause.lackOf(need.resource()), message, shortfall, kubeletReason);
    }
}
