package io.numaresources.admission;

import io.numaresources.admission.Verdict.Refused;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The kubelet's check of the node's totals, which comes after the resource managers have had their say. */
public final class NodeFit {
    private static final List<String> CHECKED_FIRST =
            List.of(Quantities.PODS, Quantities.CPU, Quantities.MEMORY, Quantities.EPHEMERAL_STORAGE);
    private static final Comparator<String> KUBELET_ORDER = Comparator.<String>comparingInt(
                    resource -> CHECKED_FIRST.contains(resource) ? CHECKED_FIRST.indexOf(resource) : Integer.MAX_VALUE)
            .thenComparing(Comparator.naturalOrder());

    private NodeFit() {}

    /** Empty if the pod fits beside {@code requested}, the sum of {@link PodDemand#requests()} over the node's pods. */
    public static Optional<Refused> check(Map<String, Long> allocatable, Map<String, Long> requested, PodDemand pod) {
        List<Refused> refusals = refusals(allocatable, requested, pod);
        return refusals.isEmpty() ? Optional.empty() : Optional.of(refusals.getFirst());
    }

    /** Each refusal that the kubelet might give: it checks huge pages and extended resources in no fixed order. */
    public static List<Refused> refusals(Map<String, Long> allocatable, Map<String, Long> requested, PodDemand pod) {
        var lacking = new ArrayList<String>();
        pod.requests().forEach((resource, amount) -> {
            // The kubelet leaves an extended resource that the node does not list to the scheduler.
            boolean checked = allocatable.containsKey(resource) || Quantities.isHugePages(resource);
            if (checked && amount > left(allocatable, requested, resource)) {
                lacking.add(resource);
            }
        });
        if (lacking.isEmpty()) {
            return List.of();
        }
        lacking.sort(KUBELET_ORDER);
        return lacking.stream()
                .limit(CHECKED_FIRST.contains(lacking.getFirst()) ? 1 : lacking.size())
                .map(resource -> refusal(
                        resource, pod.requests().getOrDefault(resource, 0L), left(allocatable, requested, resource)))
                .toList();
    }

    private static long left(Map<String, Long> allocatable, Map<String, Long> requested, String resource) {
        return Math.max(0, allocatable.getOrDefault(resource, 0L) - requested.getOrDefault(resource, 0L));
    }

    private static Refused refusal(String resource, long needed, long left) {
        String message = resource.equals(Quantities.PODS)
                ? "needs room for 1 more pod; the node has none"
                : "needs " + Quantities.format(resource, needed) + " " + resource + "; the node has "
                        + Quantities.format(resource, left) + " left";
        return new Refused(Cause.NODE_FULL, message, Refused.shortfall(needed, left), "OutOf" + resource);
    }
}
