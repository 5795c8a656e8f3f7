package io.numaresources.exporter;

import io.numaresources.k8s.PodName;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The detector of a watch that has silently stopped. The only sign is a pod that the kubelet lists and the watch has
 * not shown.
 */
final class StaleWatchDetector {
    private static final Duration GRACE = Duration.ofSeconds(5);
    private static final Duration LOST_AFTER = Duration.ofSeconds(10);
    private static final Duration BETWEEN_LISTS = Duration.ofMinutes(1);

    private final Map<PodName, Instant> since = new HashMap<>();
    private Instant lastList = Instant.MIN;

    /** True the first time that a listed pod has been missing from our watch for too long. A static pod may stay so. */
    boolean needsRelist(Set<PodName> listed, Set<PodName> watched, Instant now) {
        since.keySet().removeIf(name -> watched.contains(name) || !listed.contains(name));
        listed.stream().filter(name -> !watched.contains(name)).forEach(name -> since.putIfAbsent(name, now));
        boolean due = now.isAfter(lastList.plus(BETWEEN_LISTS))
                && since.values().stream().anyMatch(first -> first.isAfter(lastList) && now.isAfter(first.plus(GRACE)));
        if (due) {
            lastList = now;
        }
        return due;
    }

    /** Those that have stayed through a new list, so that the API server does not have them. */
    Set<PodName> lost(Instant now) {
        return since.entrySet().stream()
                .filter(pod -> now.isAfter(pod.getValue().plus(LOST_AFTER)))
                .map(Map.Entry::getKey)
                .collect(Collectors.toSet());
    }
}
