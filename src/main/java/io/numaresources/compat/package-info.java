/** The release table, and the verdict on a spec, an image and a cluster. */
@NullMarked
package io.numaresources.compat;

import org.jspecify.annotations.NullMarked;
