/** The state machine of a rollout. */
@NullMarked
package io.numaresources.rollout.state;

import org.jspecify.annotations.NullMarked;
