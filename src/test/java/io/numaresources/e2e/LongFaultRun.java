package io.numaresources.e2e;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** `make churn`: every kind of fault, on a cluster of its own. The seed picks the pods and the order of the faults. */
class LongFaultRun {
    private static final Lab LAB = Lab.get();

    @RegisterExtension
    final Workloads pods = new Workloads();

    @Test
    void churnComesThroughEveryFault() {
        long seed = Long.parseLong(System.getenv().getOrDefault("CHURN_SEED", "1"));
        List<Fault> faults = new ArrayList<>(List.of(Fault.values()));
        Collections.shuffle(faults, new Random(seed));
        MixedNodes.add(LAB);
        // Preemption and packing are on by default.
        Schedulers.configure(LAB, "{\"autoscaler\":\"ClusterAutoscaler\"}");

        new FaultRun(LAB, pods, seed).through(faults);
    }
}
