/** The unschedulable pods, and when kube-scheduler should retry them. */
@NullMarked
package io.numaresources.scheduling.requeue;

import org.jspecify.annotations.NullMarked;
