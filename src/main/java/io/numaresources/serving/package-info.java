/** The probe and metrics endpoints that every role serves. */
@NullMarked
package io.numaresources.serving;

import org.jspecify.annotations.NullMarked;
