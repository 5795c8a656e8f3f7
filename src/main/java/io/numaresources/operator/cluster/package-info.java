/** How the reconcilers read and write the cluster. */
@NullMarked
package io.numaresources.operator.cluster;

import org.jspecify.annotations.NullMarked;
