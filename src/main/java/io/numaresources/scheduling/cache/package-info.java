/** The scheduler's cache, its node snapshots and its reservations. */
@NullMarked
package io.numaresources.scheduling.cache;

import org.jspecify.annotations.NullMarked;
