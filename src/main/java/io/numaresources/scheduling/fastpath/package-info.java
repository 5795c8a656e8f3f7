/** Verdicts from counts by zone, for the common pods on the many nodes where nothing is changing. */
@NullMarked
package io.numaresources.scheduling.fastpath;

import org.jspecify.annotations.NullMarked;
