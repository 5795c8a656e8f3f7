package io.numaresources.scheduling.fastpath;

import io.numaresources.kubelet.NodeResourcesFit;
import java.util.Map;
import java.util.stream.Stream;

/** Amounts by resource in two arrays, which thousands of nodes read faster than a map. */
final class ResourceVector {
    private final String[] resources;
    private final long[] amounts;

    ResourceVector(Map<String, Long> byResource) {
        resources = byResource.keySet().stream().sorted().map(String::intern).toArray(String[]::new);
        amounts = Stream.of(resources)
                .mapToLong(name -> byResource.getOrDefault(name, 0L))
                .toArray();
    }

    /** Whether these requests pass {@link NodeResourcesFit} on a node with so much left. */
    @SuppressWarnings({"ReferenceEquality", "StringEquality"}) // The names are interned.
    boolean fitIn(ResourceVector left) {
        for (int i = 0; i < resources.length; i++) {
            int at = left.resources.length - 1;
            while (at >= 0 && left.resources[at] != resources[i]) {
                at--;
            }
            if (at < 0 ? NodeResourcesFit.lacksUnlisted(resources[i], amounts[i]) : amounts[i] > left.amounts[at]) {
                return false;
            }
        }
        return true;
    }
}
