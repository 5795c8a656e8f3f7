package io.numaresources.model.machine;

import java.util.BitSet;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** An immutable set of CPU ids, written as the kernel writes them: {@code 0-3,8}. */
public final class CpuSet {
    public static final CpuSet EMPTY = new CpuSet(new BitSet());

    /** Twice what Linux can be built for. */
    public static final int MAX_CPUS = 16_384;

    private final BitSet ids;

    private CpuSet(BitSet ids) {
        this.ids = ids;
    }

    public static CpuSet of(int... ids) {
        var bits = new BitSet();
        for (int id : ids) {
            bits.set(checked(id));
        }
        return new CpuSet(bits);
    }

    public static CpuSet copyOf(BitSet ids) {
        return new CpuSet((BitSet) ids.clone());
    }

    public static CpuSet parse(String list) {
        var bits = new BitSet();
        if (!list.isBlank()) {
            for (String range : list.strip().split(",", -1)) {
                int dash = range.indexOf('-');
                int first = checked(Integer.parseInt((dash < 0 ? range : range.substring(0, dash)).strip()));
                int last = checked(Integer.parseInt(range.substring(dash + 1).strip()));
                if (last < first) {
                    throw new IllegalArgumentException("the CPU range " + range + " runs backwards");
                }
                bits.set(first, last + 1);
            }
        }
        return new CpuSet(bits);
    }

    private static int checked(int id) {
        if (id < 0 || id >= MAX_CPUS) {
            throw new IllegalArgumentException("CPU " + id + " is outside 0 to " + (MAX_CPUS - 1));
        }
        return id;
    }

    public int size() {
        return ids.cardinality();
    }

    public boolean isEmpty() {
        return ids.isEmpty();
    }

    public boolean contains(int id) {
        return ids.get(id);
    }

    public boolean containsAll(CpuSet other) {
        return other.minus(this).isEmpty();
    }

    public boolean intersects(CpuSet other) {
        return ids.intersects(other.ids);
    }

    public CpuSet plus(CpuSet other) {
        var bits = (BitSet) ids.clone();
        bits.or(other.ids);
        return new CpuSet(bits);
    }

    public CpuSet minus(CpuSet other) {
        var bits = (BitSet) ids.clone();
        bits.andNot(other.ids);
        return new CpuSet(bits);
    }

    public CpuSet intersection(CpuSet other) {
        var bits = (BitSet) ids.clone();
        bits.and(other.ids);
        return new CpuSet(bits);
    }

    /** A copy, for loops that a stream would slow. */
    public BitSet toBitSet() {
        return (BitSet) ids.clone();
    }

    /** In ascending order. */
    public IntStream stream() {
        return ids.stream();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof CpuSet set && ids.equals(set.ids);
    }

    @Override
    public int hashCode() {
        return ids.hashCode();
    }

    @Override
    public String toString() {
        var ranges = new StringJoiner(",");
        int first = ids.nextSetBit(0);
        while (first >= 0) {
            int last = ids.nextClearBit(first) - 1;
            ranges.add(first == last ? Integer.toString(first) : first + "-" + last);
            first = ids.nextSetBit(last + 1);
        }
        return ranges.toString();
    }
}
