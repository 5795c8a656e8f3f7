package io.numaresources.kubelet;

import static io.numaresources.kubelet.NodeStateBuilder.GPU;
import static io.numaresources.kubelet.NodeStateBuilder.node;
import static io.numaresources.kubelet.PodDemands.admitted;
import static io.numaresources.kubelet.PodDemands.pod;

import io.numaresources.kubelet.Verdict.Admitted;
import io.numaresources.kubelet.pod.PodDemand;
import io.numaresources.model.machine.Allocation;
import io.numaresources.model.machine.Devices;
import io.numaresources.model.machine.KubeletPolicy.Alignment;
import io.numaresources.model.machine.KubeletPolicy.Scope;
import io.numaresources.model.machine.ZoneSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** A node of a random shape, and its life under random pods. */
public final class RandomNode {
    final List<Allocation> held = new ArrayList<>();
    public NodeState state;
    private final Random random;

    public RandomNode(long seed, Alignment policy) {
        random = new Random(seed);
        int zones = random.nextInt(1, 6);
        int[] cores = random.ints(zones, 0, 4).map(some -> some == 0 ? 0 : 4).toArray();
        cores[random.nextInt(zones)] = 4;
        NodeStateBuilder node = node().policy(policy)
                .scope(random.nextBoolean() ? Scope.POD : Scope.CONTAINER)
                .managers(random.nextInt(8) > 0, random.nextInt(5) > 0)
                // Sockets of unequal size would bring in the kubelet's fault of giving a CPU out twice.
                .cores(cores)
                .reserved(0, 1)
                .memoryGi(random.ints(zones, 8, 20).toArray())
                .pagesGi(random.ints(zones, 0, 5).toArray())
                .gpus(random.ints(zones, 0, 4).toArray());
        if (zones > 1 && random.nextInt(4) == 0) {
            node.devices(new Devices(GPU, ZoneSet.of(0, zones - 1), 2));
        }
        if (random.nextInt(5) == 0) {
            node.cpuOption("full-pcpus-only");
        }
        state = node.empty();
    }

    public PodDemand nextPod() {
        List<String> kinds = List.of(
                        List.of(""),
                        List.of(""),
                        List.of("", ""),
                        List.of("init ", ""),
                        List.of("init ", "sidecar ", ""))
                .get(random.nextInt(5));
        return pod(kinds.stream()
                .map(kind -> kind + "cpu=" + (random.nextInt(5) == 0 ? "500m" : amount(3, 12)) + " memory="
                        + amount(3, 24) + "Gi"
                        + (random.nextInt(4) == 0 ? " hugepages-1Gi=" + amount(1, 6) + "Gi" : "")
                        + (random.nextInt(3) == 0 ? " " + GPU + "=" + amount(1, 5) : ""))
                .toArray(String[]::new));
    }

    /** Lets the pod run if it is admitted, and perhaps ends another. */
    public void advance(Verdict verdict) {
        if (verdict instanceof Admitted admitted) {
            state = state.plusRunning(admitted);
            held.add(admitted.running());
        }
        if (!held.isEmpty() && random.nextInt(3) == 0) {
            state = state.minus(held.remove(random.nextInt(held.size())));
        }
    }

    private int amount(int small, int large) {
        return 1 + random.nextInt(random.nextInt(5) == 0 ? large : small);
    }
}
