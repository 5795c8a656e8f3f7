/** A node's hardware, its kubelet's policies, and what pods hold of it. */
@NullMarked
package io.numaresources.model.machine;

import org.jspecify.annotations.NullMarked;
