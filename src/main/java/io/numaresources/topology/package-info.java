/** A node's shape and allocations, and their form as a NodeResourceTopology. */
@NullMarked
package io.numaresources.topology;

import org.jspecify.annotations.NullMarked;
