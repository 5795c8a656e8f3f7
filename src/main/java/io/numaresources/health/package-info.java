/** Observed state to conditions. */
@NullMarked
package io.numaresources.health;

import org.jspecify.annotations.NullMarked;
