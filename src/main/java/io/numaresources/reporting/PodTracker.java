package io.numaresources.reporting;

import io.numaresources.admission.ContainerDemand;
import io.numaresources.placement.PodFacts;
import io.numaresources.placement.PodFacts.Stage;
import io.numaresources.topology.Devices;
import io.numaresources.topology.Holding;
import io.numaresources.topology.ListedPod;
import io.numaresources.topology.Machine;
import io.numaresources.topology.PodName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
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

    public PodTracker(List<ListedPod> lastPublished) {
        lastPublished.stream().filter(pod -> pod.uid() != null).forEach(pod -> inherited.put(pod.uid(), pod));
    }

    public void accept(Machine machine, Listing listing) {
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
            ListedPod entry = identify(machine, name, holding, listing, isNew);
            if (isNew && entry.uid() == null) {
                nowAppeared.add(name);
            }
            next.put(name, entry);
        });
        // Until the API shows it ended, a pod that is no longer listed may be one that a restarted kubelet will keep.
        pods.forEach((name, entry) -> {
            PodFacts pod = listing.after().get(name);
            if (pod != null && pod.isLive() && pod.uid().equals(entry.uid())) {
                next.putIfAbsent(name, entry);
            }
        });
        if (watching) {
            InitInference.complete(machine, pods, next, listing.after());
        }
        pods = next;
        api = listing.after();
        appeared = nowAppeared;
        finished = nowFinished;
        lastListed = Set.copyOf(listing.listed().keySet());
        watching = true;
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
            return new ListedPod(name, previous.uid(), previous.mirrored(), holding, carried(previous, holding));
        }
        if (pod != null && (wasAdmitted(pod, listing) || (isNew && isWhole(machine, holding, pod)))) {
            boolean mirrored = pod.role() == PodFacts.Role.MIRROR;
            ListedPod earlier = mirrored && previous != null ? previous : inherited.remove(pod.uid());
            return new ListedPod(
                    name, pod.uid(), mirrored, holding, earlier == null ? null : carried(earlier, holding));
        }
        return new ListedPod(name, null, false, holding, null);
    }

    private static ListedPod.@Nullable Unlisted carried(ListedPod earlier, Holding holding) {
        return earlier.listed().cpus().equals(holding.cpus())
                        && earlier.listed().memory().equals(holding.memory())
                ? earlier.unlisted()
                : null;
    }

    private static boolean wasAdmitted(PodFacts pod, Listing listing) {
        PodFacts before = listing.before().get(pod.name());
        return before != null
                && before.uid().equals(pod.uid())
                && before.stage().isAdmitted();
    }

    /** Whether every listed container has all that it asks for, so that admission is not half done. */
    private static boolean isWhole(Machine machine, Holding holding, PodFacts pod) {
        long memory =
                holding.memory().stream().mapToLong(Holding.MemoryBlock::bytes).sum();
        long wantedMemory = pod.listedTotal(container -> container.pinnedMemory().values().stream()
                .mapToLong(Long::longValue)
                .sum());
        long wantedCpus = pod.listedTotal(ContainerDemand::exclusiveCpus);
        return holding.cpus().size() == (machine.policy().staticCpus() ? wantedCpus : 0)
                && memory == (machine.policy().staticMemory() ? wantedMemory : 0)
                && machine.devices().stream()
                        .map(Devices::resource)
                        .allMatch(resource -> holding.devices().stream()
                                        .filter(held -> held.resource().equals(resource))
                                        .mapToLong(Devices::count)
                                        .sum()
                                == pod.listedTotal(one -> one.extended().getOrDefault(resource, 0L)));
    }
}
