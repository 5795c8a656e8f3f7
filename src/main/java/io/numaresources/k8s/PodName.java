package io.numaresources.k8s;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;

/**
 * A pod's namespace and name, which is all that the kubelet's pod-resources API tells of its identity. Names are
 * reused.
 */
public record PodName(String namespace, String name) implements Comparable<PodName> {
    private static final int MOST_NAMED = 5;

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

    /** The first few, so that a message stays short. */
    public static String some(List<PodName> names) {
        String first =
                names.stream().sorted().limit(MOST_NAMED).map(PodName::toString).collect(Collectors.joining(", "));
        return names.size() > MOST_NAMED ? "%s and %d more".formatted(first, names.size() - MOST_NAMED) : first;
    }
}
