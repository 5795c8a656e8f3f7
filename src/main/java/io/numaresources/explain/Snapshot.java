package io.numaresources.explain;

import io.numaresources.health.ClusterHealth;
import io.numaresources.placement.ClusterLedger;
import io.numaresources.placement.Placer;
import java.time.Instant;
import java.util.List;
import java.util.Set;

/**
 * A cluster at one moment, in the scheduler's own ledger.
 *
 * @param servedByDra the extended resources that a DeviceClass names
 * @param assumptions what was taken for granted because the objects that tell were not at hand
 */
public record Snapshot(
        ClusterLedger ledger,
        Placer placer,
        String schedulerName,
        ClusterHealth health,
        Set<String> servedByDra,
        Instant now,
        List<String> assumptions) {}
