/** A node's report, to and from its NodeResourceTopology. */
@NullMarked
package io.numaresources.model.report;

import org.jspecify.annotations.NullMarked;
