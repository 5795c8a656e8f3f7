package io.numaresources.scheduling;

import io.numaresources.api.ExporterSettings.Fingerprinting;
import io.numaresources.k8s.NodeSummary;
import io.numaresources.k8s.PodName;
import io.numaresources.kubelet.Admission;
import io.numaresources.kubelet.NodeState;
import io.numaresources.kubelet.Verdict;
import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.kubelet.pod.PodInfo.Stage;
import io.numaresources.model.machine.Allocation;
import io.numaresources.model.machine.Machine;
import io.numaresources.model.report.NrtReader;
import io.numaresources.model.report.NrtWriter;
import io.numaresources.model.report.Report;
import io.numaresources.reporting.KubeletListing;
import io.numaresources.reporting.PodTracker;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** A model kubelet that keeps its whole history, under an exporter that sees only what the kubelet lists. */
final class HistoryNode {
    final Map<PodName, Verdict.Admitted> running = new TreeMap<>();
    NodeState real;

    private final TestNode shell;
    private final Machine machine;
    private final Map<PodName, PodInfo> api = new HashMap<>();
    private PodTracker tracker = new PodTracker(null);
    private Report last;
    private int count;

    HistoryNode(Machine given, String version) {
        machine = given.withKubelet(version);
        real = NodeState.of(machine, List.of());
        shell = TestNode.of(machine);
        NodeSummary facts = TestNode.facts(shell.name, "boot");
        shell.cache.putNode(new NodeSummary(
                facts.name(),
                facts.uid(),
                "boot",
                version,
                Map.of(),
                List.of(),
                Map.of(),
                facts.allocatable(),
                NodeSummary.DEFAULT_KUBELET_PORT,
                Instant.EPOCH));
        report(false);
    }

    List<Verdict> outcomes(String shape) {
        return Admission.outcomes(real, TestPods.pending("p", shape).demand(), Map.of());
    }

    void create(String shape) {
        record(shape, outcomes(shape).getFirst());
    }

    /** The neighbour ends at the point of the admission that {@code timing} picks. */
    void createWhileEnding(String shape, PodName neighbour, int timing) {
        List<Verdict> outcomes = Admission.possibleOutcomes(
                real,
                TestPods.pending("p", shape).demand(),
                List.of(running.get(neighbour).running()));
        end(neighbour);
        record(shape, outcomes.get(timing % outcomes.size()));
    }

    void end(PodName pod) {
        real = real.minus(running.remove(pod).running());
        show(TestPods.at(Stage.FINISHED, api.get(pod)));
    }

    void restartExporter() {
        tracker = new PodTracker(last);
    }

    void report(boolean withMetrics) {
        var listed = new HashMap<PodName, Allocation>();
        running.forEach((name, pod) -> listed.put(name, pod.listed()));
        tracker.accept(machine, new KubeletListing(Map.copyOf(api), listed, Map.copyOf(api)));
        if (withMetrics) {
            var allocated = new HashMap<Integer, Integer>();
            machine.zones()
                    .forEach(zone -> allocated.put(
                            zone.id(), zone.cpus().minus(real.freeCpus()).size()));
            tracker.measure(machine, allocated, listed);
        }
        var report = new Report(
                machine,
                "boot",
                "all",
                tracker.relevant(machine, Set.of()),
                List.of(),
                tracker.hidden(machine),
                Set.of());
        last = (Report) NrtReader.read(NrtWriter.write(shell.name, report, tracker.all(), Fingerprinting.Disabled));
        shell.cache.putTopology(shell.name, last);
    }

    NodeState believed() {
        return shell.cache.node(shell.name).orElseThrow().expected().orElseThrow();
    }

    boolean wouldBind(String shape) {
        return shell.fits(shape);
    }

    private void record(String shape, Verdict verdict) {
        PodInfo pod = TestPods.pod("p" + count++, shape, shell.name, Stage.STARTED);
        switch (verdict) {
            case Verdict.Admitted admitted -> {
                real = real.plusRunning(admitted);
                running.put(pod.name(), admitted);
                show(pod);
            }
            case Verdict.Rejected rejected -> {
                real = real.after(rejected);
                show(TestPods.rejected(pod));
            }
        }
    }

    private void show(PodInfo pod) {
        api.put(pod.name(), pod);
        shell.cache.putPod(pod);
    }
}
