/** The model of the memory manager's Static policy. */
@NullMarked
package io.numaresources.kubelet.memorymanager;

import org.jspecify.annotations.NullMarked;
