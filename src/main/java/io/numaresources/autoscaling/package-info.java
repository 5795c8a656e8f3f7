/** The plans that make a node autoscaler see zones: placeholder pods, and nodes that are kept from scale-down. */
@NullMarked
package io.numaresources.autoscaling;

import org.jspecify.annotations.NullMarked;
