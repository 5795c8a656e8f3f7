package io.numaresources.scheduling.gang;

import io.numaresources.k8s.Quantities;
import io.numaresources.kubelet.pod.PodDemand;
import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.scheduling.cache.SchedulerCache;
import io.numaresources.scheduling.planning.Applicant;
import io.numaresources.scheduling.planning.Offer;
import java.util.Comparator;

/**
 * A pending member of a gang, and the nodes that kube-scheduler has offered it.
 *
 * @param kind equal for members that every node judges alike
 */
public record GangMember(Applicant applicant, Offer offer, Object kind) {
    /** The largest come first, and equal ones follow each other. */
    static final Comparator<GangMember> LARGEST_FIRST = Comparator.<GangMember>comparingLong(member ->
                    -member.demand().whole().extended().values().stream().reduce(0L, Quantities::sum))
            .thenComparingLong(member -> -member.demand().requests().getOrDefault(Quantities.CPU, 0L))
            .thenComparingLong(member -> -member.demand().requests().getOrDefault(Quantities.MEMORY, 0L))
            .thenComparingInt(member -> member.offer().nodes().size());

    public static GangMember of(Applicant applicant, Offer offer, SchedulerCache cache) {
        return new GangMember(applicant, offer, cache.podIndex().kindOf(applicant.pod()));
    }

    PodInfo pod() {
        return applicant.pod();
    }

    PodDemand demand() {
        return applicant.pod().demand();
    }

    /** Whether either could take the other's place. */
    boolean isLike(GangMember other) {
        return kind.equals(other.kind)
                && applicant
                        .constraints()
                        .withoutClaims()
                        .equals(other.applicant.constraints().withoutClaims())
                && offer.nodes().equals(other.offer.nodes());
    }
}
