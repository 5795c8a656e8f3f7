package io.numaresources.explain;

import static java.util.function.Predicate.not;

import io.fabric8.kubernetes.api.model.Pod;
import io.numaresources.k8s.Quantities;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.BiFunction;
import java.util.function.LongPredicate;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** The search for the least change to a pod's requests that makes it fit. It has tried whatever it proposes. */
public final class SmallestChange {
    /** No processor has more threads to a core. */
    private static final int MOST_THREADS = 8;

    private static final int MOST_CPUS_TRIED = 1024;

    /** Requests that are raised together go through this many equal shares of what the node has left. */
    private static final int SHARES = 16;

    /** Quantities as they are written in a manifest, but {@code from} is rounded if it is an odd number of bytes. */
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
     * One request if one will do, and otherwise several. A job is written for its number of devices, so that changes last. Empty
     * if even the smallest pod of this shape does not fit.
     *
     * @param most by resource, how far a request may be raised
     */
    static List<Change> toFit(Pod pod, Map<String, Long> most, Predicate<Pod> fits) {
        var search = new SmallestChange(pod, most, fits);
        Map<ContainerRequest, Long> amounts = search.ofOne(not(ContainerRequest::isDevice))
                .or(search::raisingSeveral)
                .or(() -> search.ofOne(ContainerRequest::isDevice))
                .or(search::loweringSeveral)
                .orElse(Map.of());
        return search.requests.stream()
                .filter(amounts::containsKey)
                .map(request -> new Change(
                        request.container(),
                        request.resource(),
                        Quantities.readable(request.resource(), request.amount()),
                        Quantities.format(request.resource(), amounts.getOrDefault(request, 0L))))
                .toList();
    }

    private Optional<Map<ContainerRequest, Long>> ofOne(Predicate<ContainerRequest> mayChange) {
        var found = new ArrayList<Map.Entry<ContainerRequest, Long>>();
        for (ContainerRequest request : requests.stream().filter(mayChange).toList()) {
            LongStream.concat(nearest(request, Map.of()).stream(), raised(request, Map.of()).stream())
                    .forEach(amount -> found.add(Map.entry(request, amount)));
        }
        return found.stream()
                .min(Comparator.comparingDouble(change -> Math.abs(
                        Math.log((double) change.getValue() / change.getKey().amount()))))
                .map(change -> Map.of(change.getKey(), change.getValue()));
    }

    /** Under the restricted policy, a container's CPUs and its memory must each need as many zones as its devices do. */
    private Optional<Map<ContainerRequest, Long>> raisingSeveral() {
        return requests.stream()
                .filter(ContainerRequest::isDevice)
                .map(device -> requests.stream()
                        .filter(request -> request.index() == device.index()
                                && (request.isWholeCpus() || Quantities.isMemory(request.resource())))
                        .toList())
                .distinct()
                .flatMap(group -> raisedTogether(group).stream())
                .findFirst();
    }

    /** Starts from the first share that fits, and takes back what it can, huge pages first. */
    private Optional<Map<ContainerRequest, Long>> raisedTogether(List<ContainerRequest> group) {
        return IntStream.rangeClosed(1, SHARES)
                .boxed()
                .flatMap(shares -> coreSizes().mapToObj(threads -> raisedTo(shares, threads, group)))
                .distinct()
                .filter(amounts -> amounts.size() > 1 && fitsWith(amounts))
                .findFirst()
                .map(amounts -> broughtCloser(amounts, group.reversed(), this::raised));
    }

    /** The amounts that lie above their requests. CPUs are rounded down to whole cores of this many threads. */
    private Map<ContainerRequest, Long> raisedTo(int shares, int threads, List<ContainerRequest> group) {
        var amounts = new HashMap<ContainerRequest, Long>();
        for (ContainerRequest request : group) {
            long step = request.raisingStep() * (request.isWholeCpus() ? threads : 1);
            long amount = most.getOrDefault(request.resource(), 0L) * shares / SHARES / step * step;
            if (amount > request.amount()) {
                amounts.put(request, amount);
            }
        }
        return amounts;
    }

    /** The least amount above the request that fits. Those that fit lie in ranges, so it strides to the first and then narrows. */
    private OptionalLong raised(ContainerRequest request, Map<ContainerRequest, Long> others) {
        long step = request.raisingStep();
        long limit = most.getOrDefault(request.resource(), 0L) / step;
        LongPredicate passes = steps -> fitsWith(others, request, steps * step);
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
    private Optional<Map<ContainerRequest, Long>> loweringSeveral() {
        List<ContainerRequest> smallestFirst = requests.stream()
                .sorted(Comparator.comparingLong(ContainerRequest::amount))
                .toList();
        return coreSizes()
                .mapToObj(this::smallestPod)
                .filter(this::fitsWith)
                .findFirst()
                .map(amounts -> broughtCloser(amounts, smallestFirst, this::nearest));
    }

    private Map<ContainerRequest, Long> smallestPod(int cpus) {
        var amounts = new HashMap<ContainerRequest, Long>();
        for (ContainerRequest request : requests) {
            amounts.put(request, request.isWholeCpus() ? cpus * 1000L : Math.min(request.step(), request.amount()));
        }
        return amounts;
    }

    private static IntStream coreSizes() {
        return IntStream.iterate(1, threads -> threads <= MOST_THREADS, threads -> threads * 2);
    }

    /** Each request in turn goes back to its own amount if the pod then still fits, and otherwise to what the search finds. */
    private Map<ContainerRequest, Long> broughtCloser(
            Map<ContainerRequest, Long> fitting,
            List<ContainerRequest> order,
            BiFunction<ContainerRequest, Map<ContainerRequest, Long>, OptionalLong> search) {
        var amounts = new HashMap<>(fitting);
        for (ContainerRequest request : order) {
            Long known = amounts.remove(request);
            if (known != null && !fitsWith(amounts)) {
                amounts.put(request, search.apply(request, amounts).orElse(known));
            }
        }
        return amounts;
    }

    private OptionalLong nearest(ContainerRequest request, Map<ContainerRequest, Long> others) {
        long step = request.step();
        LongPredicate passes = steps -> fitsWith(others, request, steps * step);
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

    private boolean fitsWith(Map<ContainerRequest, Long> others, ContainerRequest request, long amount) {
        var amounts = new HashMap<>(others);
        amounts.put(request, amount);
        return fitsWith(amounts);
    }

    private boolean fitsWith(Map<ContainerRequest, Long> amounts) {
        return fits.test(ContainerRequest.changed(pod, amounts));
    }
}
