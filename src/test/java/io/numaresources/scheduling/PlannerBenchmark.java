package io.numaresources.scheduling;

import io.numaresources.scheduling.gang.GangCensus;
import io.numaresources.scheduling.gang.GangMember;
import io.numaresources.scheduling.gang.GangPlanner;
import io.numaresources.scheduling.planning.Applicant;
import io.numaresources.scheduling.planning.Offer;
import io.numaresources.scheduling.planning.Placement;
import io.numaresources.scheduling.planning.Planner;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** Planning on 5,000 nodes of 126 CPUs with ten pods each, under the extender's collector and compiler. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.SampleTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Fork(
        value = 1,
        jvmArgs = {
            "-XX:+UseG1GC",
            "-XX:ParallelGCThreads=1",
            "-XX:+UseCompactObjectHeaders",
            "-XX:TieredStopAtLevel=1",
            "-Xmx1g"
        })
@Warmup(iterations = 1, time = 2)
@Measurement(iterations = 1, time = 4)
public class PlannerBenchmark {
    private static final int NODES = 5_000;
    private static final int MEMBERS = 512;

    private final PlanningCluster cluster = new PlanningCluster();
    private final Random random = new Random(1);
    private Offer offer;
    private int made;

    @Setup
    public void fill() {
        for (int number = 0; number < NODES; number++) {
            String name = "worker-%04d".formatted(number);
            cluster.nodes.put(name, new TestNode(cluster.cache, name, Servers.next(random)));
            for (int i = 0; i < 10; i++) {
                cluster.run(name, i + "." + name, (9 + random.nextInt(4)) + " memory=8Gi", random.nextInt(4));
            }
        }
        offer = new Offer(Set.copyOf(cluster.nodes.keySet()), Map.of());
    }

    @Benchmark
    public Placement preemption() {
        Placement plan = planner().preempt(applicant("p", 40, 9), offer).orElseThrow();
        return Optional.of(plan).filter(found -> !found.victims().isEmpty()).orElseThrow();
    }

    /** It may evict only pods of the lowest priority, and no zone has enough of them. */
    @Benchmark
    public Optional<Placement> preemptionThatNoEvictionHelps() {
        return planner().preempt(applicant("p", 64, 1), offer);
    }

    @Benchmark
    public List<Placement> gangOf512() {
        return ((GangPlanner.Outcome.Planned) gang(16).plan()).placements();
    }

    @Benchmark
    public List<Placement> gangOf512ThatPreempts() {
        GangPlanner gang = gang(40);
        var _ = (GangPlanner.Outcome.Blocked) gang.plan();
        return gang.planEvictions(planner()).orElseThrow();
    }

    private GangPlanner gang(int cpus) {
        Applicant first = applicant("g", cpus, 9);
        List<GangMember> members = IntStream.range(0, MEMBERS)
                .mapToObj(i -> new GangMember(
                        new Applicant(
                                TestPods.renamed("g" + i, first.pod()), first.details(), first.constraints(), true),
                        offer,
                        first.pod().demand()))
                .toList();
        var census = new GangCensus(
                TestPods.name("g"),
                MEMBERS,
                List.of(),
                0,
                members.stream().map(member -> member.applicant().pod()).toList(),
                List.of(),
                Map.of());
        return new GangPlanner(cluster.cache, cluster.evaluator, cluster.index, census, members, TestPods.START);
    }

    /** Each is unlike any before, so that no verdict is remembered. */
    private Applicant applicant(String name, int cpus, int priority) {
        return cluster.applicant(cluster.create(name, cpus + " memory=" + (1024 + made++) + "Mi", priority, _ -> {}));
    }

    private Planner planner() {
        return new Planner(cluster.cache, cluster.evaluator, cluster.index, true, TestPods.START);
    }
}
