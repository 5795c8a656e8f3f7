/** One look at a cluster: what each node holds and has left, where a pod fits, and what would make it fit. */
@NullMarked
package io.numaresources.explain;

import org.jspecify.annotations.NullMarked;
