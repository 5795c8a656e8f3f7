package io.numaresources.extender;

import io.fabric8.kubernetes.api.model.PodBuilder;
import io.numaresources.placement.Machines;
import io.numaresources.placement.Placer;
import io.numaresources.placement.PodShapes;
import io.numaresources.placement.TestNode;
import io.numaresources.placement.TestPods;
import io.numaresources.placement.WaitingPods;
import io.numaresources.serving.LiveLedger;
import java.time.InstantSource;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** The filter verb over 5,000 unevenly filled nodes, without HTTP, under the extender's own JVM arguments. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.SampleTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Fork(
        value = 1,
        jvmArgs = {"-XX:+UseSerialGC", "-XX:+UseCompactObjectHeaders", "-XX:TieredStopAtLevel=1", "-Xmx384m"})
@Warmup(iterations = 1, time = 2)
@Measurement(iterations = 1, time = 5)
public class FilterBenchmark {
    private static final int NODES = 5_000;

    /** How many kinds of pod take turns. A node remembers its verdicts for the last few. */
    @Param({"1", "16"})
    public int shapes;

    private Judge judge;
    private List<Wire.Candidates> requests;
    private int next;

    @Setup
    public void fill() {
        var live = new LiveLedger(TestPods.NAMESPACE);
        var random = new Random(1);
        List<String> names = IntStream.range(0, NODES).mapToObj(i -> "n" + i).toList();
        for (String name : names) {
            var node = new TestNode(live.ledger(), name, Machines.DEFAULT);
            for (int i = 0; i < 4; i++) {
                node.run(name + "-" + i, (1 + random.nextInt(7)) + " memory=" + (1 + random.nextInt(8)) + "Gi");
            }
        }
        var placer = new Placer(live.ledger(), TestNode.SETTINGS);
        judge = new Judge(
                live, placer, new WaitingPods(live.ledger(), placer), () -> true, InstantSource.fixed(TestPods.START));
        requests = IntStream.range(0, shapes)
                .mapToObj(i -> new PodBuilder()
                        .withNewMetadata()
                        .withName("pod")
                        .endMetadata()
                        .withSpec(PodShapes.spec((2 + i % 8) + " memory=" + (1 + i) + "Gi"))
                        .build())
                .map(pod -> new Wire.Candidates(pod, names))
                .toList();
    }

    @Benchmark
    public Object filter() throws InterruptedException {
        return judge.filter(requests.get(next++ % shapes));
    }
}
