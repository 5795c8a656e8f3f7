package io.numaresources.kubelet;

import io.numaresources.k8s.Quantities;
import io.numaresources.kubelet.Verdict.Rejected;
import io.numaresources.kubelet.pod.PodDemand;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The kubelet's check of the node's totals, which comes after the resource managers have had their say.
 *
 * @see <a href="https://github.com/kubernetes/kubernetes/blob/release-1.36/pkg/kubelet/lifecycle/predicate.go">predicate.go</a>
 */
public final class NodeResourcesFit {
    private static final List<String> CHECKED_FIRST =
            List.of(Quantities.PODS, Quantities.CPU, Quantities.MEMORY, Quantities.EPHEMERAL_STORAGE);
    private static final Comparator<String> KUBELET_ORDER = Comparator.<String>comparingInt(
                    resource -> CHECKED_FIRST.contains(resource) ? CHECKED_FIRST.indexOf(resource) : Integer.MAX_VALUE)
            .thenComparing(Comparator.naturalOrder());

    private NodeResourcesFit() {}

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
    public static Optional<Rejected> check(Map<String, Long> allocatable, Map<String, Long> requested, PodDemand pod) {
        List<Rejected> rejections = rejections(allocatable, requested, pod);
        return rejections.isEmpty() ? Optional.empty() : Optional.of(rejections.getFirst());
    }

    /** Each rejection that the kubelet might give: it checks huge pages and extended resources in no fixed order. */
    public static List<Rejected> rejections(Map<String, Long> allocatable, Map<String, Long> requested, PodDemand pod) {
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
                        rejection(resource, pod.requests().getOrDefault(resource, 0L), left.getOrDefault(resource, 0L)))
                .toList();
    }

    private static boolean lacks(Map<String, Long> left, String resource, long amount) {
        Long available = left.get(resource);
        return available == null ? lacksUnlisted(resource, amount) : amount > available;
    }

    /** The kubelet leaves an extended resource that the node does not list to the scheduler. */
    public static boolean lacksUnlisted(String resource, long amount) {
        return amount > 0 && Quantities.isHugePages(resource);
    }

    private static Rejected rejection(String resource, long needed, long left) {
        String message = resource.equals(Quantities.PODS)
                ? "needs room for 1 more pod; the node has none"
                : "needs " + Quantities.readable(resource, needed) + " " + resource + "; the node has "
                        + Quantities.readable(resource, left) + " left";
        return new Rejected(RejectionCause.NODE_FULL, message, Rejected.shortfall(needed, left), "OutOf" + resource);
    }
}
