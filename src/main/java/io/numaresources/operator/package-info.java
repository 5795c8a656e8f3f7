/** The operator's process. */
@NullMarked
package io.numaresources.operator;

import org.jspecify.annotations.NullMarked;
