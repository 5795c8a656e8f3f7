/** The reconciler of NUMAResourcesOperator. */
@NullMarked
package io.numaresources.operator.exporters;

import org.jspecify.annotations.NullMarked;
