package io.numaresources.admission;

import io.numaresources.admission.Verdict.Refused;
import io.numaresources.topology.Holding;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One of the kubelet's managers of exclusive resources. It remembers what it has given the pod's containers. */
interface ResourceManager {

    /** Adds its hints, unless it does not care where the container or pod goes. */
    void offer(ContainerDemand demand, List<Hints> offers);

    /** Frees what another pod held. The kubelet looks for such pods before every hint and every allocation. */
    void release(Holding holding);

    /** Fills in its part of the grant and returns null, or refuses. */
    @Nullable
    Refused allocate(ContainerDemand container, Affinity affinity, Grant grant);
}
