package io.numaresources.explain;

import io.fabric8.kubernetes.api.model.Pod;
import io.numaresources.k8s.Quantities;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.LongPredicate;
import java.util.function.Predicate;
import java.util.stream.LongStream;

/** The search for the least change to a pod's requests that makes it fit. It has tried whatever it proposes. */
public final class SmallestChange {
    /** No processor has more threads to a core. */
    private static final int MOST_THREADS = 8;

    private static final int MOST_CPUS_TRIED = 1024;

    /** Quantities as they are written in a manifest. */
    public record Change(String container, String resource, String from, String to) {}

    private final Pod pod;
    private final Map<String, Long> most;
    private final Predicate<Pod> fits;
    private final List<ContainerRequest> requests;

    private SmallestChange(Pod pod, Map<String, Long> most, Predicate<Pod> fits) {
        this.most = most;
        this.pod = pod;
        this.fits = fits;
        this.requests = ContainerRequest.allOf(pod);
    }

    /**
     * One request if one will do, and otherwise several. Empty if even the smallest pod of this shape does not fit.
     *
     * @param most by resource, how far a request may be raised
     */
    static List<Change> toFit(Pod pod, Map<String, Long> most, Predicate<Pod> fits) {
        var search = new SmallestChange(pod, most, fits);
        Map<ContainerRequest, Long> amounts =
                search.ofOne().or(search::ofSeveral).orElse(Map.of());
        return search.requests.stream()
                .filter(amounts::containsKey)
                .map(request -> new Change(
                        request.container(),
                        request.resource(),
                        Quantities.format(request.resource(), request.amount()),
                        Quantities.format(request.resource(), amounts.getOrDefault(request, 0L))))
                .toList();
    }

    private Optional<Map<ContainerRequest, Long>> ofOne() {
        var found = new ArrayList<Map.Entry<ContainerRequest, Long>>();
        for (ContainerRequest request : requests) {
            LongStream.concat(nearest(request, Map.of()).stream(), raised(request).stream())
                    .forEach(amount -> found.add(Map.entry(request, amount)));
        }
        // A job is written for its number of devices, so that changes last.
        return found.stream()
                .min(Comparator.<Map.Entry<ContainerRequest, Long>, Boolean>comparing(
                                change -> Quantities.isExtended(change.getKey().resource()))
                        .thenComparingDouble(change -> Math.abs(Math.log(
                                (double) change.getValue() / change.getKey().amount()))))
                .map(change -> Map.of(change.getKey(), change.getValue()));
    }

    /** The least amount above the request that fits. Those that fit lie in ranges, so it strides to the first and then narrows. */
    private OptionalLong raised(ContainerRequest request) {
        long step = request.resource().equals(Quantities.MEMORY) ? Amounts.MEBIBYTE << 10 : request.step();
        long limit = most.getOrDefault(request.resource(), 0L) / step;
        LongPredicate passes = steps -> fitsWith(Map.of(request, steps * step));
        for (long low = request.amount() / step; low < limit; ) {
            long high = Math.min(limit, low + 1 + low / 16);
            if (passes.test(high)) {
                return OptionalLong.of((BinarySearch.highest(low, high - 1, passes.negate()) + 1) * step);
            }
            low = high;
        }
        return OptionalLong.empty();
    }

    /** Starts from the smallest pod that fits, and gives back what it can, the smallest requests first. */
    private Optional<Map<ContainerRequest, Long>> ofSeveral() {
        for (int cpus = 1; cpus <= MOST_THREADS; cpus *= 2) {
            var amounts = new HashMap<ContainerRequest, Long>();
            for (ContainerRequest request : requests) {
                amounts.put(request, request.isWholeCpus() ? cpus * 1000L : Math.min(request.step(), request.amount()));
            }
            if (fitsWith(amounts)) {
                for (ContainerRequest request : requests.stream()
                        .sorted(Comparator.comparingLong(ContainerRequest::amount))
                        .toList()) {
                    long least = amounts.getOrDefault(request, 0L);
                    amounts.remove(request);
                    if (!fitsWith(amounts)) {
                        amounts.put(request, nearest(request, amounts).orElse(least));
                    }
                }
                return Optional.of(amounts);
            }
        }
        return Optional.empty();
    }

    private OptionalLong nearest(ContainerRequest request, Map<ContainerRequest, Long> others) {
        long step = request.step();
        LongPredicate passes = steps -> {
            var amounts = new HashMap<>(others);
            amounts.put(request, steps * step);
            return fitsWith(amounts);
        };
        long asked = request.amount() / step;
        if (request.isWholeCpus()) {
            // A few more may do as well as fewer, where they complete a core. At equal distance, more is better.
            return LongStream.concat(
                            LongStream.range(asked + 1, asked + MOST_THREADS),
                            LongStream.rangeClosed(1, Math.min(asked - 1, MOST_CPUS_TRIED)))
                    .boxed()
                    .sorted(Comparator.comparingLong(cpus -> Math.abs(cpus - asked)))
                    .mapToLong(Long::longValue)
                    .filter(passes)
                    .map(cpus -> cpus * step)
                    .findFirst();
        }
        return asked > 0 && passes.test(1)
                ? OptionalLong.of(BinarySearch.highest(1, asked, passes) * step)
                : OptionalLong.empty();
    }

    private boolean fitsWith(Map<ContainerRequest, Long> amounts) {
        return fits.test(ContainerRequest.changed(pod, amounts));
    }
}
