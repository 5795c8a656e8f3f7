package io.numaresources.whatif;

import io.fabric8.kubernetes.api.model.NodeSelector;
import io.fabric8.kubernetes.api.model.NodeSelectorTerm;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.PersistentVolume;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.PersistentVolumeSpec;
import io.fabric8.kubernetes.api.model.VolumeNodeAffinity;
import io.numaresources.k8s.PodName;
import io.numaresources.kubelet.pod.PodInfo;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The nodes that can reach the volume of each bound claim. Any thread may use it. */
public final class Volumes {
    private final Map<PodName, String> volumeByClaim = new ConcurrentHashMap<>();
    private final Map<String, List<NodeSelectorTerm>> termsByVolume = new ConcurrentHashMap<>();
    private final AtomicLong version = new AtomicLong();

    public void put(PersistentVolumeClaim claim) {
        set(
                volumeByClaim,
                PodName.of(claim.getMetadata()),
                claim.getSpec() == null ? null : claim.getSpec().getVolumeName());
    }

    public void put(PersistentVolume volume) {
        set(
                termsByVolume,
                volume.getMetadata().getName(),
                Optional.ofNullable(volume.getSpec())
                        .map(PersistentVolumeSpec::getNodeAffinity)
                        .map(VolumeNodeAffinity::getRequired)
                        .map(NodeSelector::getNodeSelectorTerms)
                        .orElse(List.of()));
    }

    public void removeClaim(ObjectMeta claim) {
        set(volumeByClaim, PodName.of(claim), null);
    }

    public void removeVolume(ObjectMeta volume) {
        set(termsByVolume, volume.getName(), null);
    }

    /** A number that grows after each change to a claim's volume or to a volume's node affinity. */
    public long version() {
        return version.get();
    }

    /** The terms of the volume's node affinity, which are none if any node will do. Empty if the volume is not known. */
    public Optional<List<NodeSelectorTerm>> termsOf(PodInfo pod, String claim) {
        return Optional.ofNullable(volumeByClaim.get(new PodName(pod.name().namespace(), claim)))
                .map(termsByVolume::get);
    }

    private <K, V> void set(Map<K, V> map, K key, @Nullable V value) {
        V before = value == null ? map.remove(key) : map.put(key, value);
        if (!Objects.equals(before, value)) {
            version.incrementAndGet();
        }
    }
}
