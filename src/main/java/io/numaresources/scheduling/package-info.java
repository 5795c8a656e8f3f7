/** Filtering and scoring. {@link io.numaresources.scheduling.NodeEvaluator} is its entry point. */
@NullMarked
package io.numaresources.scheduling;

import org.jspecify.annotations.NullMarked;
