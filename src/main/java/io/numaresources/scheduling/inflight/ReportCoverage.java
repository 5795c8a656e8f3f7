package io.numaresources.scheduling.inflight;

import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.scheduling.NodeUnavailable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A report set against the pods that the API shows.
 *
 * @param uncovered live pods that should hold something and that the report does not show, oldest first
 * @param unavailable set if the two cannot be reconciled
 */
public record ReportCoverage(
        Occupancy occupancy,
        List<PodInfo> uncovered,
        @Nullable NodeUnavailable unavailable) {}
