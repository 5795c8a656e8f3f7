package io.numaresources.scheduling.cache;

import java.util.HashSet;
import java.util.Set;

/** The names of the nodes that have changed since one follower of the cache last took them. */
public final class ChangedNodes {
    private Set<String> nodes = new HashSet<>();

    public synchronized void add(String node) {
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
