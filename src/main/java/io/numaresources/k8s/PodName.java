package io.numaresources.k8s;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.util.Comparator;

/**
 * A pod's namespace and name, which is all that the kubelet's pod-resources API tells of its identity. Names are
 * reused.
 */
public record PodName(String namespace, String name) implements Comparable<PodName> {

    private static final Comparator<PodName> ORDER =
            Comparator.comparing(PodName::namespace).thenComparing(PodName::name);

    public static PodName of(ObjectMeta object) {
        return new PodName(object.getNamespace(), object.getName());
    }

    @Override
    public int compareTo(PodName other) {
        return ORDER.compare(this, other);
    }

    @Override
    public String toString() {
        return namespace + "/" + name;
    }
}
