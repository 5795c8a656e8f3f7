package io.numaresources.placement;

import java.util.HashSet;
import java.util.Set;

/** The nodes whose verdicts may have changed since one reader of a ledger last asked. */
public final class Changes {
    private Set<String> nodes;

    Changes(Set<String> initial) {
        nodes = new HashSet<>(initial);
    }

    void add(String node) {
        nodes.add(node);
    }

    public boolean isEmpty() {
        return nodes.isEmpty();
    }

    public Set<String> take() {
        Set<String> taken = nodes;
        nodes = new HashSet<>();
        return taken;
    }
}
