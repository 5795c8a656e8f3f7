package io.numaresources.extender;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.numaresources.api.ExtenderSettings;
import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.runtime.client.CacheInformers;
import io.numaresources.runtime.client.ClientMapper;
import io.numaresources.scheduling.PodShapes;
import io.numaresources.scheduling.Servers;
import io.numaresources.scheduling.TestNode;
import io.numaresources.scheduling.TestPods;
import io.numaresources.scheduling.planning.PlanningIndex;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.net.URL;
import java.net.URLConnection;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** The filter verb over 5,000 unevenly filled nodes, through HTTP, under the extender's own JVM arguments. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.SampleTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Fork(
        value = 1,
        jvmArgs = {
            "-XX:+UseG1GC",
            "-XX:G1HeapRegionSize=1m",
            "-XX:ParallelGCThreads=1",
            "-XX:GCTimeRatio=1",
            "-XX:+UseCompactObjectHeaders",
            "-XX:TieredStopAtLevel=1",
            "-XX:MinHeapFreeRatio=40",
            "-XX:-G1UseAdaptiveIHOP",
            "-XX:InitiatingHeapOccupancyPercent=75",
            "-XX:MaxHeapFreeRatio=50",
            "-Xms48m",
            "-Xmx512m",
            "-Dsun.net.httpserver.nodelay=true"
        })
@Warmup(iterations = 1, time = 3)
@Measurement(iterations = 1, time = 6)
public class FilterBenchmark {
    private static final int NODES = 5_000;

    public enum Pods {
        OF_100_KINDS,
        ALL_DIFFERENT,
        AFTER_THE_MIX_CHANGED,
        WITH_PREFERENCES,
        FITTING_NOWHERE
    }

    @Param
    public Pods pods;

    private final CacheInformers live = new CacheInformers(TestPods.NAMESPACE);
    private final ObjectMapper json = ClientMapper.forPlacement().mapper();
    private final Random random = new Random(1);
    private final List<String> names = new ArrayList<>();
    private ExtenderServer server;
    private PendingBind pendingBind;
    private URL url;
    private byte[] request;
    private int sent;

    @Setup
    public void fill() throws IOException {
        for (int number = 0; number < NODES; number++) {
            String name = "worker-%04d.example.com".formatted(number);
            var node = new TestNode(live.cache(), name, Servers.next(random));
            for (int i = 0; i < 4; i++) {
                node.run(i + "." + name, Servers.resident(random));
            }
            names.add(name);
        }
        ExtenderHandlers verbs = ExtenderHandlers.over(
                live,
                new PlanningIndex(),
                TestNode.settings(ExtenderSettings.Strategy.LeastFragmented, false),
                null,
                () -> true,
                () -> true,
                InstantSource.fixed(TestPods.START),
                new SimpleMeterRegistry());
        pendingBind = verbs.filter().pendingBind();
        server = new ExtenderServer(0, json, new SimpleMeterRegistry())
                .serve("filter", ExtenderApi.Candidates.class, verbs.filter()::filter);
        server.start();
        url = URI.create("http://127.0.0.1:%d/filter".formatted(server.address().getPort()))
                .toURL();
        for (int i = 0; i < 100; i++) {
            nextPod();
            filter();
        }
    }

    /** Between two pods the last one is bound, and one node reports, as the last pod's would. */
    @Setup(Level.Invocation)
    public void nextPod() throws IOException {
        pendingBind.decided("pod");
        String changed = names.get(random.nextInt(NODES));
        live.cache().putTopology(changed, live.cache().reading(changed));
        if (pods == Pods.AFTER_THE_MIX_CHANGED) {
            // A shape starts or stops waiting, which changes the worth of every node's room.
            PodInfo waiting = TestPods.pending("", "65")
                    .another("waits", sent % 2 == 0 ? Set.of(PodInfo.Trait.UNSCHEDULABLE) : Set.of());
            live.cache().putPod(waiting);
        }
        String shape = switch (pods) {
            case OF_100_KINDS, WITH_PREFERENCES -> Servers.arrival(sent++ % 100);
            case ALL_DIFFERENT, AFTER_THE_MIX_CHANGED -> Servers.arrival(sent++);
            case FITTING_NOWHERE -> "65";
        };
        var pod = new PodBuilder()
                .withNewMetadata()
                .withName("pod")
                .withUid("pod")
                .endMetadata()
                .withSpec(PodShapes.spec(shape));
        if (pods == Pods.WITH_PREFERENCES) {
            pod.editSpec()
                    .addNewTopologySpreadConstraint()
                    .withWhenUnsatisfiable("ScheduleAnyway")
                    .endTopologySpreadConstraint()
                    .endSpec();
        }
        request = json.writeValueAsBytes(new ExtenderApi.Candidates(pod.build(), names));
    }

    @Benchmark
    public long filter() throws IOException {
        URLConnection connection = url.openConnection();
        connection.setDoOutput(true);
        connection.getOutputStream().write(request);
        try (InputStream answer = connection.getInputStream()) {
            return answer.transferTo(OutputStream.nullOutputStream());
        }
    }

    @TearDown
    public void stop() {
        server.close();
    }
}
