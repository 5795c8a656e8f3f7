package io.numaresources.scheduling.gang;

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
    static final Comparator<GangMember> LARGEST_FIRST = Comparator.comparing(
                    GangMember::applicant, Applicant.LARGEST_FIRST)
            .thenComparingInt(member -> member.offer().nodes().size());

    public static GangMember of(Applicant applicant, Offer offer, SchedulerCache cache) {
        return new GangMember(applicant, offer, cache.podIndex().kindOf(applicant.pod()));
    }

    PodInfo pod() {
        return applicant.pod();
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
