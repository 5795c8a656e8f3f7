package io.numaresources.kubelet;

import static io.numaresources.kubelet.NodeStateBuilder.GPU;
import static io.numaresources.kubelet.NodeStateBuilder.node;
import static io.numaresources.kubelet.PodDemands.pod;

import io.numaresources.kubelet.pod.PodDemand;
import io.numaresources.model.machine.KubeletPolicy.Alignment;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** The time for one verdict on one node. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Fork(1)
@Warmup(iterations = 4, time = 1)
@Measurement(iterations = 3, time = 1)
public class AdmissionBenchmark {
    private static final int[] TWO_OF_34 = Arrays.copyOf(new int[] {36, 36}, 34);

    private final NodeState roomy = node().cores(32, 32).withFreeCpus(6, 40);
    private final NodeState crowded = node().cores(32, 32).withFreeCpus(6, 6);
    private final NodeState manyZones = node().cores(TWO_OF_34).gpus(2, 2).withFreeCpus(6, 40);
    private final NodeState manyZonesBestEffort =
            node().policy(Alignment.BEST_EFFORT).cores(TWO_OF_34).gpus(2, 2).empty();
    private final PodDemand eightCpus = pod("cpu=8");
    private final PodDemand withGpu = pod("cpu=8 " + GPU + "=1");
    private final PodDemand wide = pod("cpu=100 memory=400Gi " + GPU + "=3");

    @Benchmark
    public Verdict twoZonesAdmitted() {
        return Admission.admit(roomy, eightCpus);
    }

    @Benchmark
    public Verdict twoZonesRefused() {
        return Admission.admit(crowded, eightCpus);
    }

    @Benchmark
    public Verdict thirtyFourZonesAligned() {
        return Admission.admit(manyZones, withGpu);
    }

    @Benchmark
    public Verdict thirtyFourZonesSpread() {
        return Admission.admit(manyZonesBestEffort, wide);
    }
}
