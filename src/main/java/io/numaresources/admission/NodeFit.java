package io.numaresources.admission;

import io.numaresources.admission.Verdict.Refused;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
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

    /** What the node has left beside {@code requested}, the sum of {@link PodDemand#requests()} over its pods. */
    public static Map<String, Long> left(Map<String, Long> allocatable, Map<String, Long> requested) {
        var left = new HashMap<>(allocatable);
        left.replaceAll((resource, amount) -> Math.max(0, amount - requested.getOrDefault(resource, 0L)));
        return Map.copyOf(left);
    }

    public static boolean fits(Map<String, Long> left, PodDemand pod) {
        for (var request : pod.requests().entrySet()) {
            if (lacks(left, request.getKey(), request.getValue())) {
                return false;
            }
        }
        return true;
    }

    /** Empty if the pod fits. */
    public static Optional<Refused> check(Map<String, Long> allocatable, Map<String, Long> requested, PodDemand pod) {
        List<Refused> refusals = refusals(allocatable, requested, pod);
        return refusals.isEmpty() ? Optional.empty() : Optional.of(refusals.getFirst());
    }

    /** Each refusal that the kubelet might give: it checks huge pages and extended resources in no fixed order. */
    public static List<Refused> refusals(Map<String, Long> allocatable, Map<String, Long> requested, PodDemand pod) {
        Map<String, Long> left = left(allocatable, requested);
        var lacking = new ArrayList<String>();
        pod.requests().forEach((resource, amount) -> {
            if (lacks(left, resource, amount)) {
                lacking.add(resource);
            }
        });
        if (lacking.isEmpty()) {
            return List.of();
        }
        lacking.sort(KUBELET_ORDER);
        return lacking.stream()
                .limit(CHECKED_FIRST.contains(lacking.getFirst()) ? 1 : lacking.size())
                .map(resource ->
                        refusal(resource, pod.requests().getOrDefault(resource, 0L), left.getOrDefault(resource, 0L)))
                .toList();
    }

    /** The kubelet leaves an extended resource that the node does not list to the scheduler. */
    private static boolean lacks(Map<String, Long> left, String resource, long amount) {
        Long available = left.get(resource);
        return available == null ? amount > 0 && Quantities.isHugePages(resource) : amount > available;
    }

    private static Refused refusal(String resource, long needed, long left) {
        String message = resource.equals(Quantities.PODS)
                ? "needs room for 1 more pod; the node has none"
                : "needs " + Quantities.format(resource, needed) + " " + resource + "; the node has "
                        + Quantities.format(resource, left) + " left";
        return new Refused(Cause.NODE_FULL, message, Refused.shortfall(needed, left), "OutOf" + resource);
    }
}
