/** Scores, and the shortlist of nodes. */
@NullMarked
package io.numaresources.scheduling.scoring;

import org.jspecify.annotations.NullMarked;
