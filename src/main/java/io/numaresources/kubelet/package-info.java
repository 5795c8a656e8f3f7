/** The model of the kubelet's admission. {@link io.numaresources.kubelet.Admission} is its entry point. */
@NullMarked
package io.numaresources.kubelet;

import org.jspecify.annotations.NullMarked;
