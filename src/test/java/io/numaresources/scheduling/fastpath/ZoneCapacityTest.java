package io.numaresources.scheduling.fastpath;

import static org.assertj.core.api.Assertions.assertThat;

import io.numaresources.kubelet.Admission;
import io.numaresources.kubelet.RandomNode;
import io.numaresources.kubelet.Verdict;
import io.numaresources.kubelet.pod.PodDemand;
import io.numaresources.model.machine.KubeletPolicy.Alignment;
import io.numaresources.scheduling.fastpath.ZoneCapacity.FastPathResult;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class ZoneCapacityTest {
    private static final int PODS = 25;

    @Property(tries = 2_000, seed = "1")
    void aGlanceNeverDiffersFromTheFullVerdict(@ForAll long seed, @ForAll Alignment policy) {
        var node = new RandomNode(seed, policy);
        for (int i = 0; i < PODS; i++) {
            PodDemand pod = node.nextPod();
            Verdict verdict = Admission.admit(node.state, pod);
            FastPathResult fastPath = new ZoneCapacity(node.state).fastPath(new PodRequestVector(pod));

            if (fastPath != FastPathResult.Other.UNSURE) {
                assertThat(fastPath).as("%s on %s", pod, node.state.machine()).isEqualTo(atAGlance(verdict));
            }
            node.advance(verdict);
        }
    }

    @Test
    void mostPodsOnMostNodesNeedNoFullVerdict() {
        int sure = 0;
        for (int seed = 0; seed < 1_000; seed++) {
            var node = new RandomNode(seed, Alignment.SINGLE_NUMA_NODE);
            sure += new ZoneCapacity(node.state).fastPath(new PodRequestVector(node.nextPod()))
                            == FastPathResult.Other.UNSURE
                    ? 0
                    : 1;
        }

        assertThat(sure).isGreaterThan(500);
    }

    private static Object atAGlance(Verdict verdict) {
        return switch (verdict) {
            case Verdict.Admitted admitted ->
                admitted.aligned() ? new FastPathResult.Admitted(admitted.zones()) : admitted;
            case Verdict.Rejected _ -> FastPathResult.Other.REFUSED;
        };
    }
}
