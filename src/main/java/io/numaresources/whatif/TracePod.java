package io.numaresources.whatif;

import io.numaresources.scheduling.planning.Applicant;

/** A pod of a trace. Its times are seconds, and its duration counts from its bind. */
public record TracePod(String name, double arrival, double duration, Applicant template) {}
