/** The answers to questions about a cluster as it could be: with more pods, without a node, or under a trace. */
@NullMarked
package io.numaresources.whatif;

import org.jspecify.annotations.NullMarked;
