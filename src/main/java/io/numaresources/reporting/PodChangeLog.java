package io.numaresources.reporting;

import io.numaresources.k8s.PodName;
import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.kubelet.pod.PodInfo.Stage;
import io.numaresources.model.machine.Allocation;
import io.numaresources.model.machine.CpuSet;
import io.numaresources.model.machine.Machine;
import io.numaresources.model.report.ListedPod;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The log that gathers listings into {@link PodChanges}. */
final class PodChangeLog {
    /** By uid, what each pod that the kubelet listed held at the start. */
    private final Map<String, Allocation> held = new HashMap<>();

    /** The uids of the pods that had been identified, or had finished, by the start. */
    private final Set<String> accounted = new HashSet<>();

    /** By uid, the other pods that the API has shown since. */
    private final Map<String, PodInfo> newcomers = new HashMap<>();

    private boolean started;

    /** Call for each listing. Returns the newcomers' uids. */
    Set<String> note(Machine machine, KubeletListing listing) {
        listing.after().values().stream()
                .filter(pod -> !accounted.contains(pod.uid()) && pod.demand().holdsOn(machine))
                .forEach(pod -> newcomers.put(pod.uid(), pod));
        return started ? Set.copyOf(newcomers.keySet()) : Set.of();
    }

    /** Ends the period at this listing. The first one has no start, and gives nothing. */
    Optional<PodChanges> end(Map<PodName, ListedPod> entries, KubeletListing listing) {
        var steady = new ArrayList<Allocation>();
        var released = new HashMap<>(held);
        var arrivals = new ArrayList<PodChanges.NewPod>();
        var missing = new HashMap<>(newcomers);
        for (ListedPod entry : entries.values()) {
            if (entry.uid() != null && !isHeld(entry, listing)) {
                continue;
            }
            PodInfo newcomer = missing.remove(entry.uid());
            if (newcomer != null) {
                arrivals.add(new PodChanges.NewPod(entry, newcomer.demand()));
            } else {
                steady.add(entry.running());
                released.computeIfPresent(entry.uid(), (_, before) -> initMemory(before, entry));
            }
        }
        released.values().removeIf(Allocation::isEmpty);
        // One that the API shows waiting for the kubelet is for a later period.
        missing.values().removeIf(pod -> isAwaited(pod, entries, listing));
        var changes =
                new PodChanges(steady, new ArrayList<>(released.values()), arrivals, new ArrayList<>(missing.values()));
        return started ? Optional.of(changes) : Optional.empty();
    }

    /** Starts the next period, from the entries as they are once the last one has been worked out. */
    void start(Map<PodName, ListedPod> entries, KubeletListing listing) {
        started = true;
        held.clear();
        accounted.clear();
        for (ListedPod entry : entries.values()) {
            if (entry.uid() != null) {
                accounted.add(entry.uid());
                PodInfo pod = listing.before().get(entry.name());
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
    private static boolean isHeld(ListedPod entry, KubeletListing listing) {
        Allocation listed = listing.listed().get(entry.name());
        return listed != null && (!listed.isEmpty() || entry.listed().isEmpty());
    }

    private static boolean isAwaited(PodInfo pod, Map<PodName, ListedPod> entries, KubeletListing listing) {
        PodInfo now = listing.after().get(pod.name());
        ListedPod entry = entries.get(pod.name());
        return now != null
                && now.uid().equals(pod.uid())
                && now.isLive()
                && (entry == null || !pod.uid().equals(entry.uid()));
    }

    private static Allocation initMemory(Allocation before, ListedPod entry) {
        return new Allocation(
                CpuSet.EMPTY,
                before.minus(entry.running()).memory().stream()
                        .filter(block -> block.bytes() > 0)
                        .toList(),
                List.of());
    }
}
