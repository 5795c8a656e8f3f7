/** The model of the topology manager: hints, and how they are merged. */
@NullMarked
package io.numaresources.kubelet.topologymanager;

import org.jspecify.annotations.NullMarked;
