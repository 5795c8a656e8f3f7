/** What the processes of all three roles share. */
@NullMarked
package io.numaresources.runtime;

import org.jspecify.annotations.NullMarked;
