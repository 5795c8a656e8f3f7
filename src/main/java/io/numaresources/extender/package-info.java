/** The sidecar that kube-scheduler calls to filter, score, vet preemption and bind. */
@NullMarked
package io.numaresources.extender;

import org.jspecify.annotations.NullMarked;
