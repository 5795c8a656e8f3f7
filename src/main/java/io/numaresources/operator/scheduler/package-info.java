/** Reconciles NUMAResourcesScheduler. */
@NullMarked
package io.numaresources.operator.scheduler;

import org.jspecify.annotations.NullMarked;
