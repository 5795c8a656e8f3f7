package io.numaresources.placement;

import static io.numaresources.placement.TestPods.START;

import io.numaresources.api.ExporterSettings.Fingerprinting;
import io.numaresources.api.ExtenderSettings;
import io.numaresources.placement.PodFacts.Stage;
import io.numaresources.reporting.Listing;
import io.numaresources.reporting.PodTracker;
import io.numaresources.topology.Machine;
import io.numaresources.topology.NrtReader;
import io.numaresources.topology.NrtWriter;
import io.numaresources.topology.PodName;
import io.numaresources.topology.Reading;
import io.numaresources.topology.Report;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A model kubelet with our exporter's logic on it, feeding a ledger when a test says so. */
public final class TestNode {
    public static final ExtenderSettings SETTINGS = settings(ExtenderSettings.Strategy.LeastAllocated, false);
    static final ExporterGroup EVERY_NODE = new ExporterGroup("all", false, Map.of(), List.of(), List.of());

    final String name;
    final ClusterLedger ledger;
    final ModelKubelet kubelet;
    private final Map<PodName, PodFacts> api = new HashMap<>();
    private Set<PodName> readmitted = Set.of();
    private PodTracker tracker = new PodTracker(null);

    public TestNode(ClusterLedger ledger, String name, Machine machine) {
        this.ledger = ledger;
        this.name = name;
        kubelet = new ModelKubelet(machine.withKubelet("v1.34.3"));
        ledger.putGroup("all", Optional.of(EVERY_NODE));
        ledger.putNode(facts(name, "boot", machine));
        ledger.putPod(exporter(name));
        report();
    }

    static TestNode of(Machine machine) {
        return new TestNode(new ClusterLedger(TestPods.NAMESPACE), "n", machine);
    }

    static ExtenderSettings settings(ExtenderSettings.Strategy strategy, boolean requireRestartSafety) {
        return new ExtenderSettings(
                PodShapes.SCHEDULER, "lease", strategy, Map.of(), requireRestartSafety, false, false);
    }

    static NodeFacts facts(String name, String bootId) {
        return facts(name, bootId, Machines.DEFAULT);
    }

    private static NodeFacts facts(String name, String bootId, Machine machine) {
        long cpus = machine.allocatableCpus().size();
        long memory = machine.zones().stream()
                .mapToLong(zone -> zone.memoryCapacity().get("memory"))
                .sum();
        Map<String, Long> amounts = Map.of("cpu", cpus * 1_000, "memory", memory, "pods", 110L, Machines.GPU, 8L);
        return new NodeFacts(
                name, name, bootId, "v1.34.3", Map.of(), List.of(), amounts, amounts, NodeFacts.DEFAULT_KUBELET_PORT);
    }

    static PodFacts exporter(String node) {
        return TestPods.as(
                PodFacts.Role.READY_EXPORTER, TestPods.pod("exporter-" + node, "0 burstable", node, Stage.STARTED));
    }

    /** The API shows the pod, and the kubelet has not seen it. */
    PodFacts bind(String uid, String shape) {
        return show(TestPods.pod(uid, shape, name, Stage.BOUND));
    }

    /** The pod runs, and the report says so. */
    public PodFacts run(String uid, String shape) {
        PodFacts pod = bind(uid, shape);
        if (!kubelet.admit(pod)) {
            throw new AssertionError("the kubelet refused " + uid);
        }
        report();
        kubelet.start(pod.name());
        return show(TestPods.at(Stage.STARTED, pod));
    }

    PodFacts show(PodFacts pod) {
        api.put(pod.name(), pod);
        ledger.putPod(pod);
        return pod;
    }

    /** Gone from the API and the kubelet, and still in the report. */
    public void delete(PodFacts pod) {
        api.remove(pod.name());
        ledger.removePod(pod.name());
        kubelet.release(pod.name());
    }

    void restartKubelet() {
        readmitted = Set.copyOf(api.keySet());
        report();
    }

    void replaceExporter() {
        tracker = new PodTracker(null);
        report();
    }

    /** Goes through the stored form, as every report does. */
    public Reading report() {
        Machine machine = kubelet.machine();
        tracker.accept(machine, new Listing(Map.copyOf(api), kubelet.list(), Map.copyOf(api)));
        var report = new Report(
                machine,
                "boot",
                "all",
                tracker.relevant(machine, readmitted),
                List.of(),
                tracker.hidden(machine),
                null);
        Reading reading = NrtReader.read(NrtWriter.write(name, report, tracker.all(), Fingerprinting.Disabled));
        ledger.putReading(name, reading);
        return reading;
    }

    Fit fit(String shape) {
        return new Placer(ledger, SETTINGS).fit(TestPods.pending("candidate", shape), name, START);
    }

    boolean fits(String shape) {
        return fit(shape) instanceof Fit.Fits;
    }

    /** The reason with its numbers, or "fits". */
    String why(String shape) {
        return describe(fit(shape));
    }

    static String describe(Fit fit) {
        return fit instanceof Fit.Waits waits ? waits.detail().get() : "fits";
    }
}
