package io.numaresources.kubelet;

import java.util.ArrayList;
import java.util.List;

/** An enumerator of the kubelet's decisions that cannot be predicted. Repeated runs go through every combination. */
public final class NondeterministicChoices {
    private final List<Integer> taken = new ArrayList<>();
    private final List<Integer> available = new ArrayList<>();
    private int position;

    /** From 0 to one less than the number of options. */
    public int among(int options) {
        if (options == 1) {
            return 0;
        }
        if (position == taken.size()) {
            taken.add(0);
            available.add(options);
        }
        return taken.get(position++);
    }

    /** Prepares the next attempt, if a combination is left. */
    boolean advance() {
        position = 0;
        while (!taken.isEmpty()) {
            int next = taken.removeLast() + 1;
            if (next < available.getLast()) {
                taken.add(next);
                return true;
            }
            available.removeLast();
        }
        return false;
    }
}
