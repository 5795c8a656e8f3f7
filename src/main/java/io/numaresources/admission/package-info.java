/**
 * What the kubelet will do with a pod, and why. {@link io.numaresources.admission.Admission} is the way in.
 *
 * <p>Inside the package a set of zones is a {@code long} with one bit for each zone id, as this is the scheduler's hot
 * path.
 */
@NullMarked
package io.numaresources.admission;

import org.jspecify.annotations.NullMarked;
