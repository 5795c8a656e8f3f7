package io.numaresources.model.machine;

/**
 * A number of devices of one resource that are interchangeable for alignment.
 *
 * @param zones empty for devices with no NUMA affinity
 */
public record Devices(String resource, ZoneSet zones, int count) {}
