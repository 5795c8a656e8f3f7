/** Informers and the set-up of the Kubernetes client. */
@NullMarked
package io.numaresources.runtime.client;

import org.jspecify.annotations.NullMarked;
