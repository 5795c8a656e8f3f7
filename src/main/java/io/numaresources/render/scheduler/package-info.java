/** Turns a scheduler revision into Kubernetes objects. */
@NullMarked
package io.numaresources.render.scheduler;

import org.jspecify.annotations.NullMarked;
