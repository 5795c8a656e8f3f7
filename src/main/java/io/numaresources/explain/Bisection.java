package io.numaresources.explain;

import java.util.function.LongPredicate;

/** Searches amounts that are too many to try one by one. */
final class Bisection {
    private Bisection() {}

    /** A value up to {@code most} that passes, given that {@code passing} does: the highest, if all below it pass. */
    static long highest(long passing, long most, LongPredicate test) {
        long low = passing;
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
