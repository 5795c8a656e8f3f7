package io.numaresources.kubelet.topologymanager;

import java.util.function.LongPredicate;

/**
 * A walk over sets of zones in the kubelet's order of preference, which leaves out branches that cannot succeed.
 *
 * @see <a href="https://github.com/kubernetes/kubernetes/blob/release-1.36/pkg/kubelet/cm/topologymanager/bitmask/bitmask.go">bitmask.go</a>
 * @see <a href="https://github.com/kubernetes/kubernetes/blob/release-1.36/pkg/kubelet/cm/topologymanager/numa_info.go">numa_info.go</a>
 */
public final class ZoneSearch {
    /** Bounds the time spent on one pod and node. Machines of up to eight zones stay far below it. */
    private static final int MOST_STEPS = 500_000;

    private int steps;

    @FunctionalInterface
    public interface BranchFilter {
        /** May err toward true while more zones are to be chosen; exact when {@code more} is 0. */
        boolean mayAccept(long chosen, long candidates, int more);
    }

    /** The question is too large to settle in time. */
    public static final class Exhausted extends RuntimeException {
        private static final long serialVersionUID = 1;

        Exhausted() {
            super("too many sets of zones to try", null, false, false);
        }
    }

    void step() {
        if (++steps > MOST_STEPS) {
            throw new Exhausted();
        }
    }

    /** The lowest accepted set of this width, or 0. */
    public long lowest(long zones, int width, BranchFilter bound) {
        return find(0, zones, width, bound, _ -> true);
    }

    /** The narrowest accepted set that has the required zones, the lowest among equals, or 0. */
    long narrowest(long required, long zones, BranchFilter bound) {
        long others = zones & ~required;
        for (int more = required == 0 ? 1 : 0; more <= Long.bitCount(others); more++) {
            long found = find(required, others, more, bound, _ -> true);
            if (found != 0) {
                return found;
            }
        }
        return 0;
    }

    /** Offers accepted sets in ascending order, and returns the first that is taken, or 0. */
    public long find(long chosen, long candidates, int more, BranchFilter bound, LongPredicate taken) {
        step();
        if (Long.bitCount(candidates) < more || !bound.mayAccept(chosen, candidates, more)) {
            return 0;
        }
        if (more == 0) {
            return taken.test(chosen) ? chosen : 0;
        }
        for (long rest = candidates; rest != 0; rest &= rest - 1) {
            long highest = Long.lowestOneBit(rest);
            long found = find(chosen | highest, candidates & (highest - 1), more - 1, bound, taken);
            if (found != 0) {
                return found;
            }
        }
        return 0;
    }
}
