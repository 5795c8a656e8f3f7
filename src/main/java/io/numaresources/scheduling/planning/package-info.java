/** The pure search that preemption and gangs share: place these pods, with those pods gone. */
@NullMarked
package io.numaresources.scheduling.planning;

import org.jspecify.annotations.NullMarked;
