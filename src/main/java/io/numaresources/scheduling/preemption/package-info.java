/** Acting on plans: holding their room, evicting their victims, and preempting for single pods. */
@NullMarked
package io.numaresources.scheduling.preemption;

import org.jspecify.annotations.NullMarked;
