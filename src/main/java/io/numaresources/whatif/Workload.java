package io.numaresources.whatif;

import io.fabric8.kubernetes.api.model.Pod;

/**
 * A pod template, and how many pods are wanted of it.
 *
 * @param subject its kind and name, and its place in an object that has several
 * @param name what its pods are called in messages
 * @param onEachNode whether it is a DaemonSet's, so that its nodes decide the number
 */
public record Workload(String subject, String name, Pod pod, int replicas, boolean onEachNode) {}
