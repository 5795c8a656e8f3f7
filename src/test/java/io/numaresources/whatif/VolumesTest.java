package io.numaresources.whatif;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.PersistentVolume;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import org.junit.jupiter.api.Test;

class VolumesTest {
    private static final KubernetesSerialization YAML = new KubernetesSerialization();

    private final Volumes volumes = new Volumes();

    @Test
    void theVersionGrowsWithEachChangeThatBearsOnWhereAPodCanRun() {
        assertThat(changesVersion(() -> volumes.put(claim("disk")))).isTrue();
        assertThat(changesVersion(() -> volumes.put(volumeIn("a")))).isTrue();
        assertThat(changesVersion(() -> volumes.put(volumeIn("b")))).isTrue();
        assertThat(changesVersion(() -> volumes.removeVolume(volumeIn("b").getMetadata())))
                .isTrue();
        assertThat(changesVersion(() -> volumes.removeClaim(claim("disk").getMetadata())))
                .isTrue();
    }

    @Test
    void anUnboundClaimOrARepeatedEventLeavesTheVersion() {
        assertThat(changesVersion(() -> volumes.put(claim("null")))).isFalse();
        volumes.put(claim("disk"));
        volumes.put(volumeIn("a"));

        assertThat(changesVersion(() -> volumes.put(claim("disk")))).isFalse();
        assertThat(changesVersion(() -> volumes.put(volumeIn("a")))).isFalse();
    }

    private boolean changesVersion(Runnable event) {
        long before = volumes.version();
        event.run();
        return volumes.version() > before;
    }

    private static PersistentVolumeClaim claim(String volume) {
        return YAML.unmarshal("""
                metadata: {namespace: default, name: data}
                spec: {volumeName: %s}
                """.formatted(volume), PersistentVolumeClaim.class);
    }

    private static PersistentVolume volumeIn(String rack) {
        return YAML.unmarshal("""
                metadata: {name: disk}
                spec:
                  nodeAffinity:
                    required:
                      nodeSelectorTerms: [{matchExpressions: [{key: rack, operator: In, values: [%s]}]}]
                """.formatted(rack), PersistentVolume.class);
    }
}
