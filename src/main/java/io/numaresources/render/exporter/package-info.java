/** A NUMAResourcesOperator to node groups, and those to Kubernetes objects. */
@NullMarked
package io.numaresources.render.exporter;

import org.jspecify.annotations.NullMarked;
