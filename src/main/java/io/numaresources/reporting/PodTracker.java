package io.numaresources.reporting;

import io.numaresources.admission.NodeState;
import io.numaresources.admission.PodDemand.Pinning;
import io.numaresources.placement.InitEstimate;
import io.numaresources.placement.PodFacts;
import io.numaresources.placement.PodFacts.Stage;
import io.numaresources.topology.CpuSet;
import io.numaresources.topology.HiddenState;
import io.numaresources.topology.Holding;
import io.numaresources.topology.KubeletPolicy.Alignment;
import io.numaresources.topology.ListedPod;
import io.numaresources.topology.Machine;
import io.numaresources.topology.PodName;
import io.numaresources.topology.Report;
import io.numaresources.topology.ZoneSet;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Follows a kubelet's listings and gives each pod its uid. The kubelet lists names only, lists a pod while it is still
 * admitting it, may list finished pods, and lists too few just after it starts.
 */
public final class PodTracker {
    private Map<PodName, ListedPod> pods = new TreeMap<>();
    private Map<PodName, PodFacts> api = Map.of();

    /** Listed names that were absent from an earlier listing, so that no former pod of that name is meant. */
    private Set<PodName> appeared = Set.of();

    private Set<PodName> lastListed = Set.of();
    private Set<PodName> finished = Set.of();
    private boolean watching;

    /** Takes over what an earlier exporter had worked out about init containers. */
    private final Map<String, ListedPod> inherited = new HashMap<>();

    private final TurnoverLog log = new TurnoverLog();
    private final UnlistedCpus unlistedCpus = new UnlistedCpus();
    private final MemoryHistory memory = new MemoryHistory();
    private @Nullable HiddenState inheritedState;

    /** Starts from the stored report, if there is one. */
    public PodTracker(@Nullable Report earlier) {
        // A report without extended resources is from an exporter that followed no hidden state.
        inheritedState = earlier == null || earlier.extendedResources() == null ? null : earlier.hidden();
        if (earlier != null) {
            earlier.pods().stream().filter(pod -> pod.uid() != null).forEach(pod -> inherited.put(pod.uid(), pod));
        }
    }

    public void accept(Machine machine, Listing listing) {
        Set<String> newcomers = log.note(machine, listing);
        var next = new TreeMap<PodName, ListedPod>();
        var nowAppeared = new HashSet<PodName>();
        var nowFinished = new HashSet<PodName>();
        listing.listed().forEach((name, holding) -> {
            PodFacts pod = listing.after().get(name);
            if (pod == null ? finished.contains(name) : pod.stage() == Stage.FINISHED) {
                nowFinished.add(name);
                return;
            }
            boolean isNew = watching && (!lastListed.contains(name) || appeared.contains(name));
            ListedPod entry = identify(
                    machine,
                    name,
                    pod == null
                            ? holding
                            : ListedHoldings.withBudget(holding, pod.demand().on(machine)),
                    listing,
                    isNew);
            if (isNew && entry.uid() == null) {
                nowAppeared.add(name);
            }
            // Until the replay says otherwise, a new pod's admission counts as disturbed.
            boolean open = pod != null
                    && pod.uid().equals(entry.uid())
                    && newcomers.contains(pod.uid())
                    && entry.unlisted() == null
                    && pod.demand().on(machine).hidesResources();
            next.put(name, open ? entry.withContested(true) : entry);
        });
        // Until the API shows it ended, a pod that is no longer listed may be one that a restarted kubelet will keep.
        pods.forEach((name, entry) -> {
            PodFacts pod = listing.after().get(name);
            if (pod != null && pod.isLive() && pod.uid().equals(entry.uid())) {
                next.putIfAbsent(name, entry);
            }
        });
        if (!watching) {
            memory.resume(
                    machine,
                    next.values().stream().map(ListedPod::running).toList(),
                    Objects.requireNonNullElse(inheritedState, HiddenState.NONE));
            if (inheritedState == null && machine.policy().alignment() == Alignment.BEST_EFFORT) {
                memory.doubtGroups();
            }
        }
        if (nowAppeared.isEmpty()
                && next.values().stream()
                        .noneMatch(
                                entry -> entry.uid() == null && listing.after().containsKey(entry.name()))) {
            log.end(next, listing).ifPresent(turnover -> explain(machine, turnover, next));
            log.start(next, listing);
        }
        pods = next;
        api = listing.after();
        appeared = nowAppeared;
        finished = nowFinished;
        lastListed = Set.copyOf(listing.listed().keySet());
        watching = true;
    }

    /** Fills in what the new pods hold unlisted, where that can be told. */
    private void explain(Machine machine, Turnover turnover, Map<PodName, ListedPod> next) {
        if (turnover.arrivals().isEmpty()
                && turnover.released().isEmpty()
                && turnover.unseen().isEmpty()) {
            return;
        }
        NodeState empty = NodeState.of(machine, List.of());
        List<ListedPod> hiding = turnover.arrivals().stream()
                .filter(arrival -> arrival.demand().on(machine).hidesResources())
                .map(Turnover.Arrival::entry)
                .toList();
        Map<PodName, ListedPod.Unlisted> answers = hiding.isEmpty()
                ? Map.of()
                : InitInference.infer(empty.emptyWith(memory.hidden(machine, Map.of()), true), turnover);
        ZoneSet unknownIds = zonesWithUnknownCpus(machine, hiding);
        for (ListedPod entry : hiding) {
            ListedPod.Unlisted answer = answers.get(entry.name());
            boolean known = answer != null
                    && !machine.zonesOf(entry.with(answer).running().cpus()).intersects(unknownIds);
            next.put(
                    entry.name(),
                    answer != null && known ? entry.with(answer) : entry.withContested(turnover.mayHaveFreedCpus()));
        }
        memory.accept(
                empty,
                turnover,
                turnover.arrivals().stream()
                        .map(arrival -> next.getOrDefault(arrival.entry().name(), arrival.entry()))
                        .toList());
    }

    /** Where earlier pods may hold CPUs that a replay would take to be free. */
    private ZoneSet zonesWithUnknownCpus(Machine machine, List<ListedPod> arrived) {
        List<ListedPod> earlier = withUnknownCpus(machine)
                .filter(entry ->
                        arrived.stream().noneMatch(other -> other.name().equals(entry.name())))
                .toList();
        Map<Integer, Integer> bounds = unlistedCpus.byZone(uids(earlier.stream()));
        if (!bounds.isEmpty()) {
            ZoneSet some = UnlistedCpus.zonesWithAny(bounds);
            // Under the other policies, what is free in one zone bears on the CPUs that are picked in another.
            return some.isEmpty() || machine.policy().alignment() == Alignment.SINGLE_NUMA_NODE
                    ? some
                    : machine.zoneIds();
        }
        boolean anyHidden = earlier.stream()
                .anyMatch(entry -> entry.contested()
                        || !InitEstimate.reusesAllCpus(
                                machine,
                                Objects.requireNonNull(api.get(entry.name()))
                                        .demand()
                                        .on(machine)));
        return anyHidden ? machine.zoneIds() : ZoneSet.NONE;
    }

    /** The uids of the pods for whose init containers the kubelet's count of CPUs is the best evidence. */
    public Set<String> needingMeasurement(Machine machine) {
        // The count leaves out the part of a pod-level budget that no container has.
        boolean anyBudget = api.values().stream()
                .anyMatch(pod -> pod.isLive() && pod.demand().on(machine).pinning() == Pinning.AS_A_POD);
        return anyBudget || !machine.policy().staticCpus() ? Set.of() : uids(withUnknownCpus(machine));
    }

    /**
     * Takes the kubelet's count of allocated CPUs, read after the last listing that was accepted.
     *
     * @param listedAfter what the kubelet listed once the count had been read
     */
    public void measure(Machine machine, Map<Integer, Integer> allocatedByZone, Map<PodName, Holding> listedAfter) {
        CpuSet known = CpuSet.EMPTY;
        for (ListedPod entry : pods.values()) {
            PodFacts pod = api.get(entry.name());
            if (pod != null && pod.stage().isAdmitted() && entry.listed().equals(listedAfter.get(entry.name()))) {
                known = known.plus(entry.running().cpus());
            }
        }
        unlistedCpus.measure(machine, needingMeasurement(machine), allocatedByZone, known);
    }

    public HiddenState hidden(Machine machine) {
        return memory.hidden(machine, unlistedCpus.byZone(needingMeasurement(machine)));
    }

    public void kubeletRestarted() {
        memory.kubeletRestarted();
        inheritedState =
                inheritedState == null ? null : new HiddenState(Map.of(), inheritedState.memoryGroups(), List.of());
    }

    /** For pods that the kubelet goes on listing long after the API has lost them. */
    public void forget(Set<PodName> lost) {
        lost.forEach(name -> pods.computeIfPresent(
                name, (_, entry) -> entry.mirrored() ? entry : new ListedPod(name, null, false, entry.listed(), null)));
    }

    private Stream<ListedPod> withUnknownCpus(Machine machine) {
        return pods.values().stream().filter(entry -> {
            PodFacts pod = api.get(entry.name());
            return entry.uid() != null
                    && entry.unlisted() == null
                    && pod != null
                    && pod.demand().on(machine).containers().stream()
                            .anyMatch(one -> one.runsToCompletion() && one.exclusiveCpus() > 0);
        });
    }

    private static Set<String> uids(Stream<ListedPod> entries) {
        return entries.map(ListedPod::uid).collect(Collectors.toSet());
    }

    /** Every pod that has not finished, by name. */
    public List<ListedPod> all() {
        return List.copyOf(pods.values());
    }

    /** Those that the ledger needs. Other pods come and go without a write. */
    public List<ListedPod> relevant(Machine machine, Set<PodName> readmitted) {
        var relevant = new ArrayList<ListedPod>();
        for (ListedPod entry : pods.values()) {
            PodFacts pod = api.get(entry.name());
            if (entry.uid() == null
                    || entry.mirrored()
                    || !entry.starting().isEmpty()
                    || (pod != null && pod.demand().holdsOn(machine))) {
                relevant.add(readmitted.contains(entry.name()) ? entry.asReadmitted() : entry);
            }
        }
        return relevant;
    }

    /** False while a pod has appeared that the next listing may well identify. */
    public boolean isSettled() {
        return appeared.isEmpty();
    }

    private ListedPod identify(Machine machine, PodName name, Holding holding, Listing listing, boolean isNew) {
        ListedPod previous = pods.get(name);
        PodFacts pod = listing.after().get(name);
        if (previous != null
                && previous.uid() != null
                && (pod == null || pod.uid().equals(previous.uid()))) {
            return carried(previous, previous.uid(), previous.mirrored(), holding);
        }
        if (pod != null
                && (wasAdmitted(pod, listing)
                        || (isNew
                                && ListedHoldings.isWhole(
                                        machine, holding, pod.demand().on(machine))))) {
            boolean mirrored = pod.role() == PodFacts.Role.MIRROR;
            ListedPod earlier = mirrored && previous != null ? previous : inherited.remove(pod.uid());
            return earlier == null
                    ? new ListedPod(name, pod.uid(), mirrored, holding, null)
                    : carried(earlier, pod.uid(), mirrored, holding);
        }
        return new ListedPod(name, null, false, holding, null);
    }

    private static ListedPod carried(ListedPod earlier, String uid, boolean mirrored, Holding holding) {
        boolean same = earlier.listed().cpus().equals(holding.cpus())
                && earlier.listed().memory().equals(holding.memory());
        return new ListedPod(
                earlier.name(), uid, mirrored, holding, same ? earlier.unlisted() : null, false, earlier.contested());
    }

    private static boolean wasAdmitted(PodFacts pod, Listing listing) {
        PodFacts before = listing.before().get(pod.name());
        return before != null
                && before.uid().equals(pod.uid())
                && before.stage().isAdmitted();
    }
}
