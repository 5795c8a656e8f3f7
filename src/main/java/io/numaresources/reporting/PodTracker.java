package io.numaresources.reporting;

import io.numaresources.k8s.PodName;
import io.numaresources.kubelet.NodeState;
import io.numaresources.kubelet.pod.PodDemand.Pinning;
import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.kubelet.pod.PodInfo.Stage;
import io.numaresources.model.machine.Allocation;
import io.numaresources.model.machine.CpuSet;
import io.numaresources.model.machine.HiddenState;
import io.numaresources.model.machine.KubeletPolicy.Alignment;
import io.numaresources.model.machine.Machine;
import io.numaresources.model.machine.ZoneSet;
import io.numaresources.model.report.ListedPod;
import io.numaresources.model.report.Report;
import io.numaresources.scheduling.inflight.InitContainerEstimate;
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
 * The tracker of a kubelet's listings, which gives each pod its uid. The kubelet lists names only, lists a pod while it
 * is still admitting it, may list finished pods, and lists too few just after it starts.
 *
 * @see <a href="https://github.com/kubernetes/kubernetes/blob/release-1.36/pkg/kubelet/apis/podresources/server_v1.go">server_v1.go</a>
 */
public final class PodTracker {
    private Map<PodName, ListedPod> pods = new TreeMap<>();
    private Map<PodName, PodInfo> api = Map.of();

    /** Listed names that were absent from an earlier listing, so that no former pod of that name is meant. */
    private Set<PodName> appeared = Set.of();

    private Set<PodName> lastListed = Set.of();
    private Set<PodName> finished = Set.of();
    private boolean watching;

    /** Takes over what an earlier exporter had worked out about init containers. */
    private final Map<String, ListedPod> inherited = new HashMap<>();

    private final PodChangeLog log = new PodChangeLog();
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

    public void accept(Machine machine, KubeletListing listing) {
        Set<String> newcomers = log.note(machine, listing);
        var next = new TreeMap<PodName, ListedPod>();
        var nowAppeared = new HashSet<PodName>();
        var nowFinished = new HashSet<PodName>();
        listing.listed().forEach((name, allocation) -> {
            PodInfo pod = listing.after().get(name);
            if (pod == null ? finished.contains(name) : pod.stage() == Stage.FINISHED) {
                nowFinished.add(name);
                return;
            }
            boolean isNew = watching && (!lastListed.contains(name) || appeared.contains(name));
            ListedPod entry = identify(
                    machine,
                    name,
                    pod == null
                            ? allocation
                            : ListedAllocations.withBudget(
                                    allocation, pod.demand().on(machine)),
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
            PodInfo pod = listing.after().get(name);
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
            log.end(next, listing).ifPresent(changes -> explain(machine, changes, next));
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
    private void explain(Machine machine, PodChanges changes, Map<PodName, ListedPod> next) {
        if (changes.arrivals().isEmpty()
                && changes.released().isEmpty()
                && changes.unseen().isEmpty()) {
            return;
        }
        NodeState empty = NodeState.of(machine, List.of());
        List<ListedPod> hiding = changes.arrivals().stream()
                .filter(arrival -> arrival.demand().on(machine).hidesResources())
                .map(PodChanges.NewPod::entry)
                .toList();
        Map<PodName, ListedPod.Unlisted> answers = hiding.isEmpty()
                ? Map.of()
                : InitInference.infer(empty.emptyWith(memory.hidden(machine, Map.of()), true), changes);
        ZoneSet unknownIds = zonesWithUnknownCpus(machine, hiding);
        for (ListedPod entry : hiding) {
            ListedPod.Unlisted answer = answers.get(entry.name());
            boolean known = answer != null
                    && !machine.zonesOf(entry.with(answer).running().cpus()).intersects(unknownIds);
            next.put(
                    entry.name(),
                    answer != null && known ? entry.with(answer) : entry.withContested(changes.mayHaveFreedCpus()));
        }
        memory.accept(
                empty,
                changes,
                changes.arrivals().stream()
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
                        || !InitContainerEstimate.reusesAllCpus(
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
    public void measure(Machine machine, Map<Integer, Integer> allocatedByZone, Map<PodName, Allocation> listedAfter) {
        CpuSet known = CpuSet.EMPTY;
        for (ListedPod entry : pods.values()) {
            PodInfo pod = api.get(entry.name());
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
            PodInfo pod = api.get(entry.name());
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

    /** Those that the cache needs. Other pods come and go without a write. */
    public List<ListedPod> relevant(Machine machine, Set<PodName> readmitted) {
        var relevant = new ArrayList<ListedPod>();
        for (ListedPod entry : pods.values()) {
            PodInfo pod = api.get(entry.name());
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

    private ListedPod identify(
            Machine machine, PodName name, Allocation allocation, KubeletListing listing, boolean isNew) {
        ListedPod previous = pods.get(name);
        PodInfo pod = listing.after().get(name);
        if (previous != null
                && previous.uid() != null
                && (pod == null || pod.uid().equals(previous.uid()))) {
            return carried(previous, previous.uid(), previous.mirrored(), allocation);
        }
        if (pod != null
                && (wasAdmitted(pod, listing)
                        || (isNew
                                && ListedAllocations.isWhole(
                                        machine, allocation, pod.demand().on(machine))))) {
            boolean mirrored = pod.role() == PodInfo.Role.MIRROR;
            ListedPod earlier = mirrored && previous != null ? previous : inherited.remove(pod.uid());
            return earlier == null
                    ? new ListedPod(name, pod.uid(), mirrored, allocation, null)
                    : carried(earlier, pod.uid(), mirrored, allocation);
        }
        return new ListedPod(name, null, false, allocation, null);
    }

    private static ListedPod carried(ListedPod earlier, String uid, boolean mirrored, Allocation allocation) {
        boolean same = earlier.listed().cpus().equals(allocation.cpus())
                && earlier.listed().memory().equals(allocation.memory());
        return new ListedPod(
                earlier.name(),
                uid,
                mirrored,
                allocation,
                same ? earlier.unlisted() : null,
                false,
                earlier.contested(),
                Map.of());
    }

    private static boolean wasAdmitted(PodInfo pod, KubeletListing listing) {
        PodInfo before = listing.before().get(pod.name());
        return before != null
                && before.uid().equals(pod.uid())
                && before.stage().isAdmitted();
    }
}
