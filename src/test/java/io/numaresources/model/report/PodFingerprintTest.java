package io.numaresources.model.report;

import static org.assertj.core.api.Assertions.assertThat;

import io.numaresources.k8s.PodName;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PodFingerprintTest {
    /** The last two fail under a signed sort. */
    @ParameterizedTest
    @CsvSource({
        "pfp0v001ef46db3751d8e999, ''",
        "pfp0v00173ac1f6debaedf3d, default/a",
        "pfp0v001fe53c4dbd2c5f4a0, default/test-pod-0",
        "pfp0v00143b803b97950bd95, default/a2 default/b2 kube-system/c",
        "pfp0v001b92008c14168b3a6, ns1/n1 ns1/n2 ns2/n1 ns3/n1 ns3/n2",
        "pfp0v001e6097724a88d4975, default/z"
                + " openshift-cluster-node-tuning-operator-x/a-pod-name-that-is-longer-than-thirty-two-bytes-0"
    })
    void matchesWhatOtherReadersCompute(String fingerprint, String pods) {
        assertThat(PodFingerprint.of(Stream.of(pods.split(" "))
                        .filter(pod -> !pod.isEmpty())
                        .map(pod -> pod.split("/"))
                        .map(parts -> new PodName(parts[0], parts[1]))
                        .toList()))
                .isEqualTo(fingerprint);
    }
}
