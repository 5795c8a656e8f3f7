/** What the exporter's and the scheduler's objects share. */
@NullMarked
package io.numaresources.render;

import org.jspecify.annotations.NullMarked;
