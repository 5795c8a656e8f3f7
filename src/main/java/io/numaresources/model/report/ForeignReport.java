package io.numaresources.model.report;

import io.numaresources.model.machine.Allocation;
import io.numaresources.model.machine.Machine;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A report with the standard fields alone, such as RTE's or NFD's. It tells amounts, so the CPU ids are made up.
 *
 * @param held what all pods hold together
 * @param exclusiveOnly whether the fingerprint leaves out pods that hold nothing
 * @param written when the object last changed, to the second
 */
public record ForeignReport(
        Machine machine, Allocation held, @Nullable String fingerprint, boolean exclusiveOnly, Instant written)
        implements ParsedTopology {}
