/** The checks that a revision must pass at each stage of its rollout. */
@NullMarked
package io.numaresources.rollout.checks;

import org.jspecify.annotations.NullMarked;
