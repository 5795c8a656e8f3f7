package io.numaresources.model.machine;

import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A set of NUMA zone ids. Like the kubelet's, it holds the ids 0 to 63. */
public record ZoneSet(long bits) {
    public static final ZoneSet NONE = new ZoneSet(0);

    public static ZoneSet of(int... ids) {
        long bits = 0;
        for (int id : ids) {
            if (id < 0 || id >= Long.SIZE) {
                throw new IllegalArgumentException("NUMA zone " + id + " is outside 0 to 63");
            }
            bits |= 1L << id;
        }
        return new ZoneSet(bits);
    }

    public int size() {
        return Long.bitCount(bits);
    }

    public boolean isEmpty() {
        return bits == 0;
    }

    public boolean contains(int id) {
        return id < Long.SIZE && (bits >>> id & 1) != 0;
    }

    public boolean intersects(ZoneSet other) {
        return (bits & other.bits) != 0;
    }

    public ZoneSet plus(ZoneSet other) {
        return new ZoneSet(bits | other.bits);
    }

    /** In ascending order. */
    public IntStream stream() {
        return IntStream.range(0, Long.SIZE - Long.numberOfLeadingZeros(bits)).filter(this::contains);
    }

    @Override
    public String toString() {
        return stream().mapToObj(Integer::toString).collect(Collectors.joining(","));
    }
}
