package io.numaresources.placement;

import java.util.HashSet;
import java.util.Set;

/** The names of the nodes that have changed since one follower of the cache last took them. */
public final class Changes {
    private Set<String> nodes = new HashSet<>();

    synchronized void add(String node) {
        nodes.add(node);
    }

    public synchronized boolean isEmpty() {
        return nodes.isEmpty();
    }

    public synchronized Set<String> take() {
        Set<String> taken = nodes;
        nodes = new HashSet<>();
        return taken;
    }
}
