package io.numaresources.placement;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A report set against the pods that the API shows.
 *
 * @param uncovered live pods that should hold something and that the report does not show, oldest first
 * @param closure set if the two cannot be reconciled
 */
record Coverage(
        Occupancy occupancy,
        List<PodFacts> uncovered,
        @Nullable Closure closure) {}
