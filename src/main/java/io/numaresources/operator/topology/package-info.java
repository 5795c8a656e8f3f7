/** Judges the nodes and their reports, and tells of it in Events, metrics and the status of both kinds. */
@NullMarked
package io.numaresources.operator.topology;

import org.jspecify.annotations.NullMarked;
