package io.numaresources.operator.cluster;

/**
 * The place where the operator is installed.
 *
 * @param namespace where it runs, and puts what it makes
 * @param image its own, which the exporter and the extender share
 */
public record Installation(String namespace, String image) {}
