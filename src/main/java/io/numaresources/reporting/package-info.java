/** Turns what a kubelet lists into a report that the cache can trust. */
@NullMarked
package io.numaresources.reporting;

import org.jspecify.annotations.NullMarked;
