package io.numaresources.scheduling.gang;

import io.numaresources.k8s.Quantities;
import io.numaresources.kubelet.pod.PodDemand;
import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.scheduling.planning.Applicant;
import io.numaresources.scheduling.planning.Offer;
import java.util.Comparator;

/** A pending member of a gang, and the nodes that kube-scheduler has offered it. */
public record GangMember(Applicant applicant, Offer offer) {
    /** The largest come first, and equal ones follow each other. */
    static final Comparator<GangMember> LARGEST_FIRST = Comparator.<GangMember>comparingLong(member ->
                    -member.demand().whole().extended().values().stream().reduce(0L, Quantities::sum))
            .thenComparingLong(member -> -member.demand().requests().getOrDefault(Quantities.CPU, 0L))
            .thenComparingLong(member -> -member.demand().requests().getOrDefault(Quantities.MEMORY, 0L))
            .thenComparingInt(member -> member.offer().nodes().size());

    PodInfo pod() {
        return applicant.pod();
    }

    PodDemand demand() {
        return applicant.pod().demand();
    }

    /** Whether either could take the other's place. */
    boolean isLike(GangMember other) {
        return demand().equals(other.demand())
                && applicant.constraints().equals(other.applicant.constraints())
                && offer.nodes().equals(other.offer.nodes());
    }
}
