package io.numaresources.exporter;

import io.numaresources.api.ExporterSettings;
import io.numaresources.api.NodeResourceTopology;
import io.numaresources.k8s.PodName;
import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.model.machine.CpuSet;
import io.numaresources.model.machine.HiddenState;
import io.numaresources.model.machine.Machine;
import io.numaresources.model.machine.ZoneIds;
import io.numaresources.model.report.ContainerPlacement;
import io.numaresources.model.report.ExporterProblem;
import io.numaresources.model.report.ListedPod;
import io.numaresources.model.report.NrtReader;
import io.numaresources.model.report.NrtWriter;
import io.numaresources.model.report.Report;
import io.numaresources.reporting.KubeletListing;
import io.numaresources.reporting.PodExcludes;
import io.numaresources.reporting.PodTracker;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The exporter's main loop, which asks the kubelet and publishes what changed. The kubelet has no watch, so it asks
 * quickly after each change to the node's pods, and then ever more slowly, down to a pace that still catches static
 * pods and devices within a second.
 */
final class ReportLoop {
    private static final Logger LOG = LoggerFactory.getLogger(ReportLoop.class);
    private static final Duration QUICKEST = Duration.ofMillis(25);
    private static final Duration SLOWEST = Duration.ofMillis(800);

    /** How long a report is held back for a pod that the kubelet is just admitting. */
    private static final Duration SETTLING = Duration.ofMillis(400);

    private static final Duration KUBELET_START = Duration.ofSeconds(30);
    private static final Duration OUT_OF_STEP = Duration.ofSeconds(5);
    private static final Duration HUNG = Duration.ofMinutes(1);
    private static final PodResources.Allocatable NOTHING =
            new PodResources.Allocatable(CpuSet.EMPTY, List.of(), Map.of());

    /** All that the tracker is told. The kubelet's bytes would not do, as it lists pods and CPUs in random order. */
    private record Observation(
            Machine machine,
            PodResources.Allocatable allocatable,
            Map<PodName, PodInfo> before,
            PodResources listed,
            Map<PodName, PodInfo> after) {}

    /** All that a report is made from. */
    private record Basis(
            @Nullable Observation observation,
            Machine machine,
            String bootId,
            Set<PodName> readmitted,
            Set<PodName> lost,
            HiddenState hidden,
            Set<String> extendedResources,
            List<ExporterProblem> problems) {}

    private record Draft(Basis basis, NodeResourceTopology report) {}

    private final String node;
    private final ExporterSettings settings;
    private final NodeObjects view;
    private final NodeApi api;
    private final PodResourcesClient kubelet;
    private final MachineSource machines;
    private final CpuGaugeReader cpuGauge;
    private final InstantSource clock;
    private final StaleWatchDetector staleWatch = new StaleWatchDetector();

    private Machine machine = new Machine(MachineSource.unknown(NOTHING), List.of(), CpuSet.EMPTY, List.of());
    private @Nullable Observation observation;
    private @Nullable Draft draft;
    private List<ExporterProblem> withheld = List.of();
    private Instant kubeletStarted = Instant.MIN;
    private Instant unsettledSince = Instant.MAX;
    private volatile Instant lastPass;
    private volatile Instant lastInStep = Instant.MIN;

    ReportLoop(
            String node,
            ExporterSettings settings,
            NodeObjects view,
            NodeApi api,
            PodResourcesClient kubelet,
            MachineSource machines,
            CpuGaugeReader cpuGauge,
            InstantSource clock) {
        this.cpuGauge = cpuGauge;
        this.node = node;
        this.settings = settings;
        this.view = view;
        this.api = api;
        this.kubelet = kubelet;
        this.machines = machines;
        this.clock = clock;
        lastPass = clock.instant();
    }

    boolean isLive() {
        return clock.instant().minus(HUNG).isBefore(lastPass);
    }

    /** Whether the stored report is what this exporter sees, be that a problem. */
    boolean isReady() {
        return settings.paused() || clock.instant().minus(OUT_OF_STEP).isBefore(lastInStep);
    }

    /** Returns only when interrupted. */
    void run(ReportPublisher publisher) throws InterruptedException {
        while (settings.paused() || !api.hasSynced()) {
            lastPass = clock.instant();
            Thread.sleep(settings.paused() ? SLOWEST : QUICKEST);
        }
        Report earlier = view.stored().map(NrtReader::read).orElse(null) instanceof Report report ? report : null;
        if (earlier != null) {
            machines.remember(earlier.machine(), clock.instant());
        }
        var tracker = new PodTracker(earlier);
        if (earlier != null
                && view.self()
                        .filter(self -> self.bootId().equals(earlier.bootId()))
                        .isEmpty()) {
            tracker.kubeletRestarted();
        }
        Duration pause = QUICKEST;
        while (true) {
            lastPass = clock.instant();
            NodeObjects.Self self = view.self().orElse(null);
            boolean settled = self == null || pass(self, tracker, publisher);
            Thread.sleep(QUICKEST);
            if (!settled || view.awaitPodChange(pause.minus(QUICKEST))) {
                pause = QUICKEST;
            } else if (pause.compareTo(SLOWEST) < 0) {
                pause = pause.multipliedBy(2);
            }
        }
    }

    /** Returns false if the report was held back. */
    private boolean pass(NodeObjects.Self self, PodTracker tracker, ReportPublisher publisher)
            throws InterruptedException {
        publisher.followWatch(clock.instant());
        var problems = new ArrayList<ExporterProblem>();
        try {
            observe(self, tracker);
            machines.problem().ifPresent(problems::add);
        } catch (UnreadableSourceException e) {
            LOG.debug("Cannot read the node", e);
            problems.add(e.problem());
        }
        if (observation == null && view.pods().values().stream().anyMatch(PodInfo::isServingExporter)) {
            // A new exporter that cannot read the node stays unready, so that the update leaves its predecessor
            // running.
            if (!problems.equals(withheld)) {
                problems.forEach(problem -> LOG.warn("{}: {}", problem.kind(), problem.message()));
            }
            withheld = problems;
            return true;
        }
        Instant now = clock.instant();
        if (tracker.isSettled()) {
            unsettledSince = Instant.MAX;
        } else if (unsettledSince.isAfter(now)) {
            unsettledSince = now;
        }
        if (!tracker.isSettled() && now.minus(SETTLING).isBefore(unsettledSince)) {
            return false;
        }
        publisher.problem(now).ifPresent(problems::add);
        var basis = new Basis(
                observation,
                machine,
                self.bootId(),
                view.initializedBefore(kubeletStarted),
                staleWatch.lost(now),
                tracker.hidden(modelled()),
                self.extendedResources(),
                problems);
        if (draft == null || !draft.basis().problems().equals(problems)) {
            problems.forEach(problem -> LOG.warn("{}: {}", problem.kind(), problem.message()));
        }
        if (draft == null || !draft.basis().equals(basis)) {
            draft = new Draft(basis, write(basis, tracker));
        }
        publisher.publish(draft.report(), self.uid(), now);
        if (publisher.isInStep()) {
            lastInStep = now;
        }
        return true;
    }

    private NodeResourceTopology write(Basis basis, PodTracker tracker) {
        var excludes = new PodExcludes(settings.podExcludes());
        List<ListedPod> counted = tracker.all().stream()
                .filter(pod -> !excludes.excludes(pod.name()))
                .toList();
        var report = new Report(
                basis.machine(),
                basis.bootId(),
                settings.group(),
                tracker.relevant(modelled(), basis.readmitted()).stream()
                        .map(pod -> observation == null
                                ? pod
                                : pod.withContainers(observation.listed().zonesByContainer(pod.name(), modelled())))
                        .toList(),
                basis.problems(),
                basis.hidden(),
                basis.extendedResources());
        NodeResourceTopology nrt = NrtWriter.write(node, report, counted, settings.fingerprinting());
        // Its readers learn from the fingerprint which containers are meant.
        if (observation != null
                && settings.containerPlacement()
                && settings.fingerprinting() != ExporterSettings.Fingerprinting.Disabled) {
            List<PodName> names = counted.stream().map(ListedPod::name).toList();
            ContainerPlacement.addTo(nrt, basis.machine(), observation.listed().placed(names, basis.machine()));
        }
        return nrt;
    }

    private void observe(NodeObjects.Self self, PodTracker tracker)
            throws UnreadableSourceException, InterruptedException {
        Instant started = kubelet.kubeletStarted();
        if (!kubeletStarted.equals(Instant.MIN) && !kubeletStarted.equals(started)) {
            tracker.kubeletRestarted();
        }
        kubeletStarted = started;
        PodResources.Allocatable allocatable = kubelet.allocatable();
        machine = machines.read(self, kubeletStarted, allocatable, clock.instant());
        var before = view.pods();
        var next = new Observation(machine, allocatable, before, kubelet.list(), view.pods());
        // Our own pod is missing too, so the kubelet has not yet read its pods. Static ones would seem to be gone.
        if (next.listed().pods().isEmpty() && clock.instant().isBefore(kubeletStarted.plus(KUBELET_START))) {
            throw new UnreadableSourceException(
                    ExporterProblem.Kind.KubeletUnreachable,
                    "the kubelet is starting and lists no pods yet; wait for it");
        }
        if (staleWatch.needsRelist(next.listed().pods().keySet(), next.after().keySet(), clock.instant())) {
            LOG.info("The kubelet runs a pod that the watch has not shown, so the node's objects are listed again");
            api.relist();
        }
        if (!next.equals(observation)) {
            observation = next;
            tracker.accept(
                    modelled(), new KubeletListing(before, next.listed().allocations(allocatable), next.after()));
            cpuGauge.podsChanged(clock.instant());
        }
        tracker.forget(staleWatch.lost(clock.instant()));
        Map<Integer, Integer> counts = tracker.isSettled()
                ? cpuGauge.readIfDue(
                        self,
                        tracker.needingMeasurement(modelled()),
                        tracker.hidden(modelled()).unlistedCpus(),
                        clock.instant())
                : Map.of();
        if (!counts.isEmpty()) {
            tracker.measure(modelled(), counts, kubelet.list().allocations(allocatable));
        }
    }

    private Machine modelled() {
        return ZoneIds.fitted(machine);
    }
}
