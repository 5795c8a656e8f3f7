package io.numaresources.scheduling;

import static io.numaresources.scheduling.TestPods.START;

import io.numaresources.api.ExporterSettings.Fingerprinting;
import io.numaresources.api.ExtenderSettings;
import io.numaresources.k8s.NodeSummary;
import io.numaresources.k8s.PodName;
import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.kubelet.pod.PodInfo.Stage;
import io.numaresources.model.machine.Machine;
import io.numaresources.model.report.NrtReader;
import io.numaresources.model.report.NrtWriter;
import io.numaresources.model.report.ParsedTopology;
import io.numaresources.model.report.Report;
import io.numaresources.reporting.KubeletListing;
import io.numaresources.reporting.PodTracker;
import io.numaresources.scheduling.cache.ExporterNodeSelector;
import io.numaresources.scheduling.cache.SchedulerCache;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** A model kubelet with our exporter's logic on it, feeding a cache when a test says so. */
public final class TestNode {
    public static final ExtenderSettings SETTINGS = settings(ExtenderSettings.Strategy.LeastAllocated, false);
    static final ExporterNodeSelector EVERY_NODE =
            new ExporterNodeSelector("all", false, Map.of(), List.of(), List.of());

    public final String name;
    public final SchedulerCache cache;
    public final ModelKubelet kubelet;
    private final Map<PodName, PodInfo> api = new HashMap<>();
    private Set<PodName> readmitted = Set.of();
    private PodTracker tracker = new PodTracker(null);

    public TestNode(SchedulerCache cache, String name, Machine machine) {
        this.cache = cache;
        this.name = name;
        kubelet = new ModelKubelet(machine.withKubelet("v1.34.3"));
        cache.putGroup("all", Optional.of(EVERY_NODE));
        cache.putNode(facts(name, "boot", machine));
        cache.putPod(exporter(name));
        report();
    }

    public static TestNode of(Machine machine) {
        return new TestNode(new SchedulerCache(TestPods.NAMESPACE), "n", machine);
    }

    public static ExtenderSettings settings(ExtenderSettings.Strategy strategy, boolean requireRestartSafety) {
        return new ExtenderSettings(
                PodShapes.SCHEDULER,
                "lease",
                strategy,
                Map.of(),
                List.of(),
                requireRestartSafety,
                ExtenderSettings.Preemption.EXTENDER,
                false,
                false);
    }

    public static NodeSummary facts(String name, String bootId) {
        return facts(name, bootId, Machines.DEFAULT);
    }

    private static NodeSummary facts(String name, String bootId, Machine machine) {
        long cpus = machine.allocatableCpus().size();
        long memory = machine.zones().stream()
                .mapToLong(zone -> zone.memoryCapacity().get("memory"))
                .sum();
        var amounts = new HashMap<>(Map.of("cpu", cpus * 1_000, "memory", memory, "pods", 110L, Machines.GPU, 8L));
        machine.zones().stream()
                .flatMap(zone -> Stream.ofNullable(zone.memoryCapacity().get("hugepages-2Mi")))
                .forEach(bytes -> amounts.merge("hugepages-2Mi", bytes, Long::sum));
        return new NodeSummary(
                name,
                name,
                bootId,
                "v1.34.3",
                Map.of("kubernetes.io/hostname", name, "rack", name.substring(0, 1)),
                List.of(),
                amounts,
                amounts,
                NodeSummary.DEFAULT_KUBELET_PORT,
                Instant.EPOCH);
    }

    public static PodInfo exporter(String node) {
        return TestPods.as(
                PodInfo.Role.READY_EXPORTER,
                TestPods.withPriority(
                        Integer.MAX_VALUE, TestPods.pod("exporter-" + node, "0 burstable", node, Stage.STARTED)));
    }

    /** The API shows the pod, and the kubelet has not seen it. */
    public PodInfo bind(String uid, String shape) {
        return show(TestPods.pod(uid, shape, name, Stage.BOUND));
    }

    /** The pod runs, and the report says so. */
    public PodInfo run(String uid, String shape) {
        PodInfo pod = bind(uid, shape);
        if (!kubelet.admit(pod)) {
            throw new AssertionError("the kubelet refused " + uid);
        }
        report();
        kubelet.start(pod.name());
        return show(TestPods.at(Stage.STARTED, pod));
    }

    public PodInfo show(PodInfo pod) {
        api.put(pod.name(), pod);
        cache.putPod(pod);
        return pod;
    }

    /** Gone from the API and the kubelet, and still in the report. */
    public void delete(PodInfo pod) {
        api.remove(pod.name());
        cache.removePod(pod.name());
        kubelet.release(pod.name());
    }

    public void restartKubelet() {
        readmitted = Set.copyOf(api.keySet());
        report();
    }

    public void replaceExporter() {
        tracker = new PodTracker(null);
        report();
    }

    /** Goes through the stored form, as every report does. */
    public ParsedTopology report() {
        Machine machine = kubelet.machine();
        tracker.accept(machine, new KubeletListing(Map.copyOf(api), kubelet.list(), Map.copyOf(api)));
        var report = new Report(
                machine,
                "boot",
                "all",
                tracker.relevant(machine, readmitted),
                List.of(),
                tracker.hidden(machine),
                null);
        ParsedTopology reading = NrtReader.read(NrtWriter.write(name, report, tracker.all(), Fingerprinting.Disabled));
        cache.putTopology(name, reading);
        return reading;
    }

    public FilterResult fit(String shape) {
        return new NodeEvaluator(cache, SETTINGS).fit(TestPods.pending("candidate", shape), name, START);
    }

    public boolean fits(String shape) {
        return fit(shape) instanceof FilterResult.Fits;
    }

    /** The reason with its numbers, or "fits". */
    public String why(String shape) {
        return describe(fit(shape));
    }

    public static String describe(FilterResult fit) {
        return fit instanceof FilterResult.Waits waits ? waits.detail().get() : "fits";
    }
}
