/** The entry point of every role, and the kubectl plugin. */
@NullMarked
package io.numaresources.cli;

import org.jspecify.annotations.NullMarked;
