package io.numaresources.exporter;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The reader of the kubelet's count of allocated CPUs. Its page of metrics is large, so it is read only while it may
 * tell something new.
 */
final class CpuGaugeReader {
    private static final Logger LOG = LoggerFactory.getLogger(CpuGaugeReader.class);
    private static final Duration PAUSE = Duration.ofSeconds(1);
    private static final Duration PAUSE_AFTER_FAILURE = Duration.ofSeconds(30);

    /** The count drops ended pods at the next admission, or when the CPU manager next reconciles, every 10 s. */
    private static final Duration RELEASE_LAG = Duration.ofSeconds(12);

    interface Source {
        Map<Integer, Integer> allocatedByZone(NodeObjects.Self node) throws IOException;
    }

    private final Source source;
    private Set<String> counted = Set.of();
    private Instant lastChange = Instant.MIN;
    private Instant lastReading = Instant.MIN;
    private Instant failed = Instant.MIN;

    CpuGaugeReader(Source source) {
        this.source = source;
    }

    void podsChanged(Instant now) {
        lastChange = now;
    }

    /**
     * The counts by zone, or none if no reading is due or possible.
     *
     * @param unknownPods the pods that need a reading
     * @param bounds what earlier readings allow their init containers, by zone
     */
    Map<Integer, Integer> readIfDue(
            NodeObjects.Self node, Set<String> unknownPods, Map<Integer, Integer> bounds, Instant now) {
        boolean mayImprove = bounds.isEmpty()
                || (bounds.values().stream().anyMatch(count -> count > 0)
                        && lastReading.isBefore(lastChange.plus(RELEASE_LAG)));
        boolean due = !counted.containsAll(unknownPods) || (mayImprove && now.isAfter(lastReading.plus(PAUSE)));
        if (unknownPods.isEmpty() || !due || now.isBefore(failed.plus(PAUSE_AFTER_FAILURE))) {
            return Map.of();
        }
        counted = unknownPods;
        lastReading = now;
        try {
            Map<Integer, Integer> counts = source.allocatedByZone(node);
            failed = counts.isEmpty() ? now : failed;
            return counts;
        } catch (IOException e) {
            LOG.debug(
                    "Cannot read the kubelet's metrics, so init containers are charged the most that they may hold", e);
            failed = now;
            return Map.of();
        }
    }
}
