/** Gangs: pods that are bound all together or not at all. */
@NullMarked
package io.numaresources.scheduling.gang;

import org.jspecify.annotations.NullMarked;
