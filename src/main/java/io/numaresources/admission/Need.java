package io.numaresources.admission;

/**
 * A request for one resource, beside what the node has of it.
 *
 * @param amount whole CPUs, bytes or devices
 * @param capacity what the kubelet goes by to say how few zones the request ought to need
 */
record Need(String resource, long amount, Supply available, Supply capacity) {

    Need less(long reusable) {
        return new Need(resource, amount - reusable, available, capacity);
    }

    Need onAnEmptyNode() {
        return new Need(resource, amount, capacity, capacity);
    }
}
