/** The server of probes and metrics. */
@NullMarked
package io.numaresources.runtime.metrics;

import org.jspecify.annotations.NullMarked;
