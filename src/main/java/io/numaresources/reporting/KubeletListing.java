package io.numaresources.reporting;

import io.numaresources.k8s.PodName;
import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.model.machine.Allocation;
import java.util.Map;

/**
 * One answer of the kubelet, between two looks at the API.
 *
 * @param before the node's pods as the API showed them before the kubelet was asked
 * @param after the same once it had answered
 */
public record KubeletListing(
        Map<PodName, PodInfo> before, Map<PodName, Allocation> listed, Map<PodName, PodInfo> after) {}
