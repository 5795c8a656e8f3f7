/** A pod as the kubelet and the scheduler read it. */
@NullMarked
package io.numaresources.kubelet.pod;

import org.jspecify.annotations.NullMarked;
