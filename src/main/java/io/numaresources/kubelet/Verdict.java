package io.numaresources.kubelet;

import io.numaresources.model.machine.Allocation;
import io.numaresources.model.machine.Allocation.MemoryBlock;
import io.numaresources.model.machine.ZoneSet;
import java.util.List;

/** The kubelet's answer to a pod: admitted with a placement, or rejected with a reason. */
public sealed interface Verdict {

    /**
     * The pod passes the resource managers.
     *
     * @param zones where the running pod's resources are
     * @param starting what it holds until its init containers are done
     * @param running what it holds afterwards, which includes the CPUs and devices of finished init containers
     * @param listed the part of {@code running} that the pod-resources API shows: sidecars and app containers
     * @param containers what each container is given, in the pod's order; an init container's memory is only the part
     *     that later containers do not reuse
     * @param aligned the placement is as narrow as it could be on an empty node
     * @param caveats why the allocations may differ from these, although the pod is admitted either way
     */
    record Admitted(
            ZoneSet zones,
            Allocation starting,
            Allocation running,
            Allocation listed,
            List<Allocation> containers,
            boolean aligned,
            List<String> caveats)
            implements Verdict {

        public Admitted {
            containers = List.copyOf(containers);
            caveats = List.copyOf(caveats);
        }

        /** The CPUs and devices that stay with the pod from its init containers. */
        public Allocation unlisted() {
            return new Allocation(running.cpus().minus(listed.cpus()), List.of(), running.devicesBeyond(listed));
        }

        public Admitted withCaveats(List<String> all) {
            return new Admitted(zones, starting, running, listed, containers, aligned, all);
        }
    }

    /**
     * The pod would fail, or might.
     *
     * @param shortfall from 0 to 1: the share of the request that is missing
     * @param kubeletReason the reason that the failed pod's status would show
     * @param abandoned memory that was pinned for the pod before it was rejected
     */
    record Rejected(
            RejectionCause cause, String message, double shortfall, String kubeletReason, List<MemoryBlock> abandoned)
            implements Verdict {
        public static final String TOPOLOGY_AFFINITY = "TopologyAffinityError";
        static final String SMT_ALIGNMENT = "SMTAlignmentError";
        static final String UNEXPECTED = "UnexpectedAdmissionError";

        public Rejected {
            abandoned = List.copyOf(abandoned);
        }

        public Rejected(RejectionCause cause, String message, double shortfall, String kubeletReason) {
            this(cause, message, shortfall, kubeletReason, List.of());
        }

        public Rejected abandoning(List<MemoryBlock> memory) {
            return new Rejected(cause, message, shortfall, kubeletReason, memory);
        }

        static double shortfall(long needed, long available) {
            return needed <= 0 ? 0 : Math.clamp(1 - (double) available / needed, 0, 1);
        }

        Rejected reworded(String text) {
            return new Rejected(cause, text, shortfall, kubeletReason, abandoned);
        }
    }
}
