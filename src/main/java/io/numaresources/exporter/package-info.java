/** Publishes one node's NodeResourceTopology. */
@NullMarked
package io.numaresources.exporter;

import org.jspecify.annotations.NullMarked;
