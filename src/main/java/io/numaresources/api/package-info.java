/** The custom resource types, lenient as they come off the wire, and what the roles tell one another. */
@NullMarked
package io.numaresources.api;

import org.jspecify.annotations.NullMarked;
