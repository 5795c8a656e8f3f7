package io.numaresources.explain;

import java.util.function.LongPredicate;

/** A search over amounts that are too many to try one by one. */
final class BinarySearch {
    private BinarySearch() {}

    /** A value up to {@code most} that passes, given that {@code least} does: the highest, if all below it pass. */
    static long highest(long least, long most, LongPredicate test) {
        long low = least;
        long high = most;
        while (low < high) {
            long middle = high - (high - low) / 2;
            if (test.test(middle)) {
                low = middle;
            } else {
                high = middle - 1;
            }
        }
        return low;
    }
}
