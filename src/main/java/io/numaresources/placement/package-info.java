/** What each node can take: the ledger, safety in flight, scores and explanations. */
@NullMarked
package io.numaresources.placement;

import org.jspecify.annotations.NullMarked;
