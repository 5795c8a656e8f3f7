/** The loop that carries out the plans for a node autoscaler. */
@NullMarked
package io.numaresources.operator.autoscaling;

import org.jspecify.annotations.NullMarked;
