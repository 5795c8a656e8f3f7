/** Checks the admission model against decisions recorded from real kubelets, in the format of lab/admissions.md. */
@NullMarked
package io.numaresources.replay;

import org.jspecify.annotations.NullMarked;
