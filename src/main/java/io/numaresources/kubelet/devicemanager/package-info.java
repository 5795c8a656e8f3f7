/** The model of the device manager. */
@NullMarked
package io.numaresources.kubelet.devicemanager;

import org.jspecify.annotations.NullMarked;
