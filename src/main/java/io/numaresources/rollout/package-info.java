/** Decides a scheduler rollout's next step from what is observed. Nothing is remembered between passes. */
@NullMarked
package io.numaresources.rollout;

import org.jspecify.annotations.NullMarked;
