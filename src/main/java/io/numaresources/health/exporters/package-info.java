/** The conditions of NUMAResourcesOperator that are about its exporters. */
@NullMarked
package io.numaresources.health.exporters;

import org.jspecify.annotations.NullMarked;
