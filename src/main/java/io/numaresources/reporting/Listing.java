package io.numaresources.reporting;

import io.numaresources.placement.PodFacts;
import io.numaresources.topology.Holding;
import io.numaresources.topology.PodName;
import java.util.Map;

/**
 * One answer of the kubelet, between two looks at the API.
 *
 * @param before the node's pods as the API showed them before the kubelet was asked
 * @param after the same once it had answered
 */
public record Listing(Map<PodName, PodFacts> before, Map<PodName, Holding> listed, Map<PodName, PodFacts> after) {}
