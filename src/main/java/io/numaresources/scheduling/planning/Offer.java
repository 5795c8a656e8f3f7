package io.numaresources.scheduling.planning;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The nodes on which kube-scheduler's own filters let a pod run.
 *
 * @param nodes those where they do now
 * @param afterEvicting those where they do once kube-scheduler's own victims have gone, with these victims' uids
 */
public record Offer(Set<String> nodes, Map<String, Set<String>> afterEvicting) {
    public static final Offer NONE = new Offer(Set.of(), Map.of());

    public boolean includes(String node) {
        return nodes.contains(node) || afterEvicting.containsKey(node);
    }

    public List<String> all() {
        return Stream.concat(nodes.stream(), afterEvicting.keySet().stream().filter(node -> !nodes.contains(node)))
                .toList();
    }

    public Set<String> victimsOn(String node) {
        return nodes.contains(node) ? Set.of() : afterEvicting.getOrDefault(node, Set.of());
    }
}
