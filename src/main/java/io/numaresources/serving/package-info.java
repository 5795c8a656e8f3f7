/** What the roles share: probe and metrics endpoints, API clients, watches and heap upkeep. */
@NullMarked
package io.numaresources.serving;

import org.jspecify.annotations.NullMarked;
