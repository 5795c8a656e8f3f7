package io.numaresources.model.report;

/** A node's NodeResourceTopology once it is parsed: ours, another exporter's, malformed or missing. */
public sealed interface ParsedTopology permits ParsedTopology.Missing, ParsedTopology.Malformed, Report, ForeignReport {
    ParsedTopology MISSING = new Missing();

    record Missing() implements ParsedTopology {}

    record Malformed(String cause) implements ParsedTopology {}
}
