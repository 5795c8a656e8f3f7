/** The scheduler's status conditions. */
@NullMarked
package io.numaresources.rollout.status;

import org.jspecify.annotations.NullMarked;
