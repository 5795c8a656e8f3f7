package io.numaresources.scheduling.planning;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.numaresources.k8s.PodName;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a pod's labels say of its gang, as scheduler-plugins' coscheduling reads them.
 *
 * @param name the gang's, in the pod's namespace
 * @param podGroup whether a PodGroup of that name is to give the size
 * @param size as written in the label, if there is one
 */
public record GangLabel(
        PodName name, boolean podGroup, @Nullable String size) {
    public static final String POD_GROUP = "scheduling.x-k8s.io/pod-group";
    public static final String NAME = "pod-group.scheduling.sigs.k8s.io/name";
    public static final String SIZE = "pod-group.scheduling.sigs.k8s.io/min-available";

    /** Null for a pod with none of the labels. The name is empty if there is only a size. */
    public static @Nullable GangLabel of(ObjectMeta pod) {
        Map<String, String> labels = pod.getLabels();
        String group = labels.getOrDefault(POD_GROUP, "");
        String name = group.isEmpty() ? labels.getOrDefault(NAME, "") : group;
        return name.isEmpty() && !labels.containsKey(SIZE)
                ? null
                : new GangLabel(
                        new PodName(requireNonNullElse(pod.getNamespace(), ""), name),
                        !group.isEmpty(),
                        labels.get(SIZE));
    }
}
