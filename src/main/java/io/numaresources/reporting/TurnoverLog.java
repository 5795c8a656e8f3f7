package io.numaresources.reporting;

import io.numaresources.placement.PodFacts;
import io.numaresources.placement.PodFacts.Stage;
import io.numaresources.topology.CpuSet;
import io.numaresources.topology.Holding;
import io.numaresources.topology.ListedPod;
import io.numaresources.topology.Machine;
import io.numaresources.topology.PodName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Gathers listings into {@link Turnover}s. */
final class TurnoverLog {
    /** By uid, what each pod that the kubelet listed held at the start. */
    private final Map<String, Holding> held = new HashMap<>();

    /** The uids of the pods that had been identified, or had finished, by the start. */
    private final Set<String> accounted = new HashSet<>();

    /** By uid, the other pods that the API has shown since. */
    private final Map<String, PodFacts> newcomers = new HashMap<>();

    private boolean started;

    /** Call for each listing. Returns the newcomers' uids. */
    Set<String> note(Machine machine, Listing listing) {
        listing.after().values().stream()
                .filter(pod -> !accounted.contains(pod.uid()) && pod.demand().holdsOn(machine))
                .forEach(pod -> newcomers.put(pod.uid(), pod));
        return started ? Set.copyOf(newcomers.keySet()) : Set.of();
    }

    /** Ends the period at this listing. The first one has no start, and gives nothing. */
    Optional<Turnover> end(Map<PodName, ListedPod> entries, Listing listing) {
        var steady = new ArrayList<Holding>();
        var released = new HashMap<>(held);
        var arrivals = new ArrayList<Turnover.Arrival>();
        var missing = new HashMap<>(newcomers);
        for (ListedPod entry : entries.values()) {
            if (entry.uid() != null && !isHeld(entry, listing)) {
                continue;
            }
            PodFacts newcomer = missing.remove(entry.uid());
            if (newcomer != null) {
                arrivals.add(new Turnover.Arrival(entry, newcomer.demand()));
            } else {
                steady.add(entry.running());
                released.computeIfPresent(entry.uid(), (_, before) -> initMemory(before, entry));
            }
        }
        released.values().removeIf(Holding::isEmpty);
        // One that the API shows waiting for the kubelet is for a later period.
        missing.values().removeIf(pod -> isAwaited(pod, entries, listing));
        var turnover =
                new Turnover(steady, new ArrayList<>(released.values()), arrivals, new ArrayList<>(missing.values()));
        return started ? Optional.of(turnover) : Optional.empty();
    }

    /** Starts the next period, from the entries as they are once the last one has been worked out. */
    void start(Map<PodName, ListedPod> entries, Listing listing) {
        started = true;
        held.clear();
        accounted.clear();
        for (ListedPod entry : entries.values()) {
            if (entry.uid() != null) {
                accounted.add(entry.uid());
                PodFacts pod = listing.before().get(entry.name());
                if (isHeld(entry, listing)) {
                    held.put(
                            entry.uid(),
                            pod != null && pod.stage() == Stage.STARTED ? entry.running() : entry.starting());
                }
            }
        }
        listing.after().values().stream()
                .filter(pod -> pod.stage() == Stage.FINISHED)
                .forEach(pod -> accounted.add(pod.uid()));
        newcomers.values().removeIf(pod -> !isAwaited(pod, entries, listing));
    }

    /** An entry outlasts its listing until the API shows the pod ended, and an old kubelet lists that one as empty. */
    private static boolean isHeld(ListedPod entry, Listing listing) {
        Holding listed = listing.listed().get(entry.name());
        return listed != null && (!listed.isEmpty() || entry.listed().isEmpty());
    }

    private static boolean isAwaited(PodFacts pod, Map<PodName, ListedPod> entries, Listing listing) {
        PodFacts now = listing.after().get(pod.name());
        ListedPod entry = entries.get(pod.name());
        return now != null
                && now.uid().equals(pod.uid())
                && now.isLive()
                && (entry == null || !pod.uid().equals(entry.uid()));
    }

    private static Holding initMemory(Holding before, ListedPod entry) {
        return new Holding(
                CpuSet.EMPTY,
                before.minus(entry.running()).memory().stream()
                        .filter(block -> block.bytes() > 0)
                        .toList(),
                List.of());
    }
}
