package io.numaresources.whatif;

import io.fabric8.kubernetes.api.model.PodAffinityTerm;
import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.scheduling.cache.SchedulerCache;
import io.numaresources.scheduling.planning.Applicant;
import io.numaresources.scheduling.planning.InterPodRules;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** The {@link InterPodRules} between the pods of a cluster and any number of like pods that are added to it. */
final class OtherPods {
    private final Applicant pod;
    private final InterPodRules rules;
    private final boolean lacksCompany;

    /** {@code withRules} are the pods of the cache that {@link #hasRules}. */
    OtherPods(SchedulerCache cache, Applicant pod, Collection<Applicant> withRules) {
        this.pod = pod;
        List<PodAffinityTerm> terms = Stream.concat(
                        pod.constraints().affinity().stream(), pod.constraints().antiAffinity().stream())
                .toList();
        List<PodInfo> selected = terms.isEmpty()
                ? List.of()
                : cache.pods().stream()
                        .filter(other -> other.isLive() && terms.stream().anyMatch(term -> pod.selects(term, other)))
                        .toList();
        rules = new InterPodRules(cache, selected, List.of(pod));
        for (Applicant other : withRules) {
            if (pod.constraints().sharesAPortWith(other.constraints())
                    || other.constraints().antiAffinity().stream().anyMatch(term -> other.selects(term, pod))) {
                cache.pod(other.pod().name())
                        .filter(PodInfo::isLive)
                        .ifPresent(running -> rules.alreadyOn(running.node(), other));
            }
        }
        // Only the first pod of a group that is drawn to itself may start alone.
        lacksCompany = pod.constraints().affinity().stream()
                .anyMatch(term ->
                        !pod.selects(term, pod) && selected.stream().noneMatch(other -> pod.selects(term, other)));
    }

    /** Whether the pod can keep another away. */
    static boolean hasRules(Applicant pod) {
        return !pod.constraints().hostPorts().isEmpty()
                || !pod.constraints().antiAffinity().isEmpty();
    }

    boolean appliesTo(Applicant other) {
        return pod.pod().name().namespace().equals(other.pod().name().namespace())
                && pod.details().labels().equals(other.details().labels())
                && pod.constraints().equals(other.constraints());
    }

    Function<String, Optional<String>> objections() {
        return lacksCompany ? _ -> Optional.of("no pod runs that its pod affinity selects") : rules.objectionsTo(pod);
    }

    void add(Applicant like, String node) {
        if (!like.constraints().isEmpty()) {
            rules.seat(like, node);
        }
    }
}
