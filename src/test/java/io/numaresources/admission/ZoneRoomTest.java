package io.numaresources.admission;

import static org.assertj.core.api.Assertions.assertThat;

import io.numaresources.admission.ZoneRoom.Glance;
import io.numaresources.topology.KubeletPolicy.Alignment;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class ZoneRoomTest {
    private static final int PODS = 25;

    @Property(tries = 2_000, seed = "1")
    void aGlanceNeverDiffersFromTheFullVerdict(@ForAll long seed, @ForAll Alignment policy) {
        var node = new RandomNode(seed, policy);
        for (int i = 0; i < PODS; i++) {
            PodDemand pod = node.nextPod();
            Verdict verdict = Admission.admit(node.state, pod);
            Glance glance = new ZoneRoom(node.state).glance(new Parcels(pod));

            if (glance != Glance.Other.UNSURE) {
                assertThat(glance).as("%s on %s", pod, node.state.machine()).isEqualTo(atAGlance(verdict));
            }
            node.advance(verdict);
        }
    }

    @Test
    void mostPodsOnMostNodesNeedNoFullVerdict() {
        int sure = 0;
        for (int seed = 0; seed < 1_000; seed++) {
            var node = new RandomNode(seed, Alignment.SINGLE_NUMA_NODE);
            sure += new ZoneRoom(node.state).glance(new Parcels(node.nextPod())) == Glance.Other.UNSURE ? 0 : 1;
        }

        assertThat(sure).isGreaterThan(500);
    }

    private static Object atAGlance(Verdict verdict) {
        return switch (verdict) {
            case Verdict.Admitted admitted -> admitted.aligned() ? new Glance.Admitted(admitted.zones()) : admitted;
            case Verdict.Refused _ -> Glance.Other.REFUSED;
        };
    }
}
