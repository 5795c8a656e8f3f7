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
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** The nodes that can reach the volume of each bound claim. Any thread may use it. */
public final class Volumes {
    private final Map<PodName, String> volumeByClaim = new ConcurrentHashMap<>();
    private final Map<String, List<NodeSelectorTerm>> termsByVolume = new ConcurrentHashMap<>();

    public void put(PersistentVolumeClaim claim) {
        volumeByClaim.compute(
                PodName.of(claim.getMetadata()),
                (_, _) -> claim.getSpec() == null ? null : claim.getSpec().getVolumeName());
    }

    public void put(PersistentVolume volume) {
        termsByVolume.compute(
                volume.getMetadata().getName(),
                (_, _) -> Optional.ofNullable(volume.getSpec())
                        .map(PersistentVolumeSpec::getNodeAffinity)
                        .map(VolumeNodeAffinity::getRequired)
                        .map(NodeSelector::getNodeSelectorTerms)
                        .orElse(List.of()));
    }

    public void removeClaim(ObjectMeta claim) {
        volumeByClaim.remove(PodName.of(claim));
    }

    public void removeVolume(ObjectMeta volume) {
        termsByVolume.remove(volume.getName());
    }

    /** The terms of the volume's node affinity, which are none if any node will do. Empty if the volume is not known. */
    public Optional<List<NodeSelectorTerm>> termsOf(PodInfo pod, String claim) {
        return Optional.ofNullable(volumeByClaim.get(new PodName(pod.name().namespace(), claim)))
                .map(termsByVolume::get);
    }
}
