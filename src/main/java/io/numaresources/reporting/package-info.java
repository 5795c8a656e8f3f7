/** Turns what a kubelet lists into a report that the ledger can trust. */
@NullMarked
package io.numaresources.reporting;

import org.jspecify.annotations.NullMarked;
