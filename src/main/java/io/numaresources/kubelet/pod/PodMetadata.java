package io.numaresources.kubelet.pod;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.numaresources.api.Names;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/**
 * The fields of a pod's metadata that placement reads.
 *
 * @param replicaOf the uid of its ReplicaSet or StatefulSet, or the empty string
 * @param zones the value of {@link #ZONES_ANNOTATION}, or the empty string
 */
public record PodMetadata(Map<String, String> labels, String replicaOf, ZonePolicy policy, String zones) {
    /** We set it to the zones of each container, for the pod's owner to see. */
    public static final String ZONES_ANNOTATION = Names.PREFIX + "zones";

    public static final PodMetadata NONE = new PodMetadata(Map.of(), "", ZonePolicy.NONE, "");

    /** The API server sets no limit, and every pod's labels stay in memory. */
    private static final int MOST_LABELS = 128;

    /** The longest value of {@link #ZONES_ANNOTATION} that we write or read. */
    public static final int LONGEST_ZONES = 2_048;

    static PodMetadata of(ObjectMeta metadata) {
        String zones = Objects.requireNonNullElse(metadata.getAnnotations().get(ZONES_ANNOTATION), "");
        return new PodMetadata(
                labelsOf(metadata),
                metadata.getOwnerReferences().stream()
                        .filter(owner -> "ReplicaSet".equals(owner.getKind()) || "StatefulSet".equals(owner.getKind()))
                        .map(owner -> String.valueOf(owner.getUid()).intern())
                        .findFirst()
                        .orElse(""),
                ZonePolicy.of(metadata.getAnnotations()),
                zones.length() > LONGEST_ZONES ? "" : zones.intern());
    }

    public static Map<String, String> labelsOf(ObjectMeta metadata) {
        return metadata.getLabels().entrySet().stream()
                .limit(MOST_LABELS)
                .collect(Collectors.toUnmodifiableMap(
                        label -> label.getKey().intern(),
                        label -> String.valueOf(label.getValue()).intern()));
    }
}
