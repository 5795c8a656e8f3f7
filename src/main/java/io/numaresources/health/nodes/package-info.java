/** The faults of nodes, and the conditions that sum them up. */
@NullMarked
package io.numaresources.health.nodes;

import org.jspecify.annotations.NullMarked;
