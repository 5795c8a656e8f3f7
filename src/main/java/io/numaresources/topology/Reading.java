package io.numaresources.topology;

/** What a node's NodeResourceTopology turned out to be. */
public sealed interface Reading permits Reading.Missing, Reading.Malformed, Report, ForeignReport {
    Reading MISSING = new Missing();

    record Missing() implements Reading {}

    record Malformed(String cause) implements Reading {}
}
