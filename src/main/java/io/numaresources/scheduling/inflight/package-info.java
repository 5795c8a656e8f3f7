/** The pods that a node's report does not show yet, and the orders in which the kubelet may admit them. */
@NullMarked
package io.numaresources.scheduling.inflight;

import org.jspecify.annotations.NullMarked;
