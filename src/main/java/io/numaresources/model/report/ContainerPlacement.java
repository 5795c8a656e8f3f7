package io.numaresources.model.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.dynatrace.hash4j.hashing.Hashing;
import io.numaresources.api.NodeResourceTopology;
import io.numaresources.k8s.PodName;
import io.numaresources.model.machine.KubeletPolicy;
import io.numaresources.model.machine.Machine;
import io.numaresources.model.machine.ZoneSet;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The zone of each container, in the attributes that OpenShift's scheduler plugin reads for its preemption. The format is
 * that of https://github.com/k8stopologyawareschedwg/numaplacement, which has no Java library: containers are numbered in
 * the order of their names' hashes, and each zone but the busiest lists the gaps between its numbers.
 */
public final class ContainerPlacement {
    static final String METADATA = "topology.node.k8s.io/numaplacement-metadata";
    static final String VECTOR = "topology.node.k8s.io/numaplacement-vector";

    /** The printable characters that JSON leaves alone. The first 64 end a number, and the rest lead up to one of those. */
    private static final int[] DIGITS = IntStream.rangeClosed('!', '~')
            .filter(c -> "\"&<>\\".indexOf(c) < 0)
            .toArray();

    private static final int FINAL_DIGITS = 64;
    private static final int LEADING_DIGITS = DIGITS.length - FINAL_DIGITS;

    /** A container that holds something in these zones. */
    public record Placed(PodName pod, String container, ZoneSet zones) {
        private long hash() {
            return Hashing.xxh64()
                    .hashBytesToLong(String.join("\0", pod.namespace(), pod.name(), container)
                            .getBytes(UTF_8));
        }
    }

    private ContainerPlacement() {}

    /** Adds nothing where the format does not apply: it has one zone for a container, and zones numbered from 0. */
    public static void addTo(NodeResourceTopology nrt, Machine machine, List<Placed> containers) {
        int count = machine.zones().size();
        if (machine.policy().alignment() != KubeletPolicy.Alignment.SINGLE_NUMA_NODE
                || count == 0
                || machine.zones().getLast().id() != count - 1
                || containers.stream().anyMatch(placed -> placed.zones().size() != 1)) {
            return;
        }
        List<Placed> ordered = containers.stream()
                .sorted(Comparator.comparing(Placed::hash, Long::compareUnsigned))
                .toList();
        List<int[]> numbers = IntStream.range(0, count)
                .mapToObj(zone -> IntStream.range(0, ordered.size())
                        .filter(i -> ordered.get(i).zones().contains(zone))
                        .toArray())
                .toList();
        int busiest = IntStream.range(0, count)
                .reduce(0, (best, zone) -> numbers.get(zone).length > numbers.get(best).length ? zone : best);

        var metadata = new NodeResourceTopology.Attribute(
                METADATA, "npv0v001::ve=leb89::cc=%d::nn=%d::bn=%d".formatted(ordered.size(), count, busiest));
        nrt.attributes = Stream.concat(requireNonNull(nrt.attributes).stream(), Stream.of(metadata))
                .toList();
        List<NodeResourceTopology.Zone> zones = requireNonNull(nrt.zones);
        nrt.zones = IntStream.range(0, count)
                .mapToObj(id -> id == busiest || numbers.get(id).length == 0
                        ? zones.get(id)
                        : withVector(zones.get(id), numbers.get(id)))
                .toList();
    }

    private static NodeResourceTopology.Zone withVector(NodeResourceTopology.Zone zone, int[] numbers) {
        String vector = IntStream.range(0, numbers.length)
                .mapToObj(i -> digits(numbers[i] - (i == 0 ? 0 : numbers[i - 1])))
                .collect(Collectors.joining());
        return new NodeResourceTopology.Zone(
                zone.name(),
                zone.type(),
                zone.parent(),
                zone.costs(),
                List.of(new NodeResourceTopology.Attribute(VECTOR, vector)),
                zone.resources());
    }

    private static String digits(int number) {
        String last = Character.toString(DIGITS[number % FINAL_DIGITS]);
        return number < FINAL_DIGITS ? last : leading(number / FINAL_DIGITS - 1) + last;
    }

    private static String leading(int number) {
        String last = Character.toString(DIGITS[FINAL_DIGITS + number % LEADING_DIGITS]);
        return number < LEADING_DIGITS ? last : leading(number / LEADING_DIGITS) + last;
    }
}
