package io.numaresources.exporter;

import io.numaresources.api.ExporterSettings;
import io.numaresources.reporting.Listing;
import io.numaresources.reporting.PodExcludes;
import io.numaresources.reporting.PodTracker;
import io.numaresources.topology.CpuSet;
import io.numaresources.topology.ExporterProblem;
import io.numaresources.topology.ListedPod;
import io.numaresources.topology.Machine;
import io.numaresources.topology.NrtReader;
import io.numaresources.topology.NrtWriter;
import io.numaresources.topology.Report;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Asks the kubelet and publishes what changed. The kubelet has no watch, so this asks quickly after each change to the
 * node's pods, and then ever more slowly down to a pace that still catches static pods and devices within a second.
 */
final class ReportLoop {
    private static final Logger LOG = LoggerFactory.getLogger(ReportLoop.class);
    private static final Duration QUICKEST = Duration.ofMillis(25);
    private static final Duration SLOWEST = Duration.ofMillis(800);

    /** How long a report is held back for a pod that the kubelet is just admitting. */
    private static final Duration SETTLING = Duration.ofMillis(400);

    private static final Duration OUT_OF_STEP = Duration.ofSeconds(5);
    private static final Duration HUNG = Duration.ofMinutes(1);
    private static final PodResources.Allocatable NOTHING =
            new PodResources.Allocatable(CpuSet.EMPTY, List.of(), Map.of());

    private final String node;
    private final ExporterSettings settings;
    private final ApiView api;
    private final PodResourcesSocket kubelet;
    private final MachineSource machines;
    private final InstantSource clock;

    private Machine machine = new Machine(MachineSource.unknown(NOTHING), List.of(), CpuSet.EMPTY, List.of());
    private List<ExporterProblem> lastProblems = List.of();
    private Instant kubeletStarted = Instant.MIN;
    private Instant unsettledSince = Instant.MAX;
    private volatile Instant lastPass;
    private volatile Instant lastInStep = Instant.MIN;

    ReportLoop(
            String node,
            ExporterSettings settings,
            ApiView api,
            PodResourcesSocket kubelet,
            MachineSource machines,
            InstantSource clock) {
        this.node = node;
        this.settings = settings;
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
    void run(Publisher publisher) throws InterruptedException {
        while (settings.paused() || !api.hasSynced()) {
            lastPass = clock.instant();
            Thread.sleep(settings.paused() ? SLOWEST : QUICKEST);
        }
        var tracker = new PodTracker(
                api.stored().map(NrtReader::read).orElse(null) instanceof Report earlier ? earlier.pods() : List.of());
        Duration pause = QUICKEST;
        while (true) {
            lastPass = clock.instant();
            ApiView.Self self = api.self().orElse(null);
            boolean settled = self == null || pass(self, tracker, publisher);
            Thread.sleep(QUICKEST);
            if (!settled || api.awaitPodChange(pause.minus(QUICKEST))) {
                pause = QUICKEST;
            } else if (pause.compareTo(SLOWEST) < 0) {
                pause = pause.multipliedBy(2);
            }
        }
    }

    /** Returns false if the report was held back. */
    private boolean pass(ApiView.Self self, PodTracker tracker, Publisher publisher) throws InterruptedException {
        var problems = new ArrayList<ExporterProblem>();
        try {
            observe(self, tracker);
            machines.problem().ifPresent(problems::add);
        } catch (Unreadable e) {
            LOG.debug("Cannot read the node", e);
            problems.add(e.problem());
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
        if (!problems.equals(lastProblems)) {
            problems.forEach(problem -> LOG.warn("{}: {}", problem.kind(), problem.message()));
            lastProblems = problems;
        }
        var excludes = new PodExcludes(settings.podExcludes());
        List<ListedPod> counted = tracker.all().stream()
                .filter(pod -> !excludes.excludes(pod.name()))
                .toList();
        var report = new Report(
                machine,
                self.bootId(),
                settings.group(),
                tracker.relevant(machine, api.initializedBefore(kubeletStarted)),
                problems);
        publisher.publish(NrtWriter.write(node, report, counted, settings.fingerprinting()), self.uid(), now);
        if (publisher.isInStep()) {
            lastInStep = now;
        }
        return true;
    }

    private void observe(ApiView.Self self, PodTracker tracker) throws Unreadable, InterruptedException {
        kubeletStarted = kubelet.kubeletStarted();
        PodResources.Allocatable allocatable = kubelet.allocatable();
        machine = machines.read(self, kubeletStarted, allocatable, clock.instant());
        var before = api.pods();
        PodResources listed = kubelet.list();
        tracker.accept(machine, new Listing(before, listed.holdings(allocatable), api.pods()));
    }
}
