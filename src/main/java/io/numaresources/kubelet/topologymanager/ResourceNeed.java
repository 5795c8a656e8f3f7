package io.numaresources.kubelet.topologymanager;

/**
 * A request for one resource, beside what the node has of it.
 *
 * @param amount whole CPUs, bytes or devices
 * @param capacity what the kubelet goes by to say how few zones the request ought to need
 */
public record ResourceNeed(String resource, long amount, ResourcePools available, ResourcePools capacity) {

    public ResourceNeed less(long reusable) {
        return new ResourceNeed(resource, amount - reusable, available, capacity);
    }

    ResourceNeed onAnEmptyNode() {
        return new ResourceNeed(resource, amount, capacity, capacity);
    }
}
