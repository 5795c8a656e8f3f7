package io.numaresources.scheduling.gang;

import io.numaresources.k8s.PodName;
import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.scheduling.cache.SchedulerCache;
import io.numaresources.scheduling.planning.GangLabel;
import io.numaresources.scheduling.planning.PlanningIndex;
import io.numaresources.scheduling.planning.PodDetails;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The count of a gang's pods.
 *
 * @param size how many must run together; 0 if no pending pod gives a usable one
 * @param placed the members that have a node and are not on their way out
 * @param done how many members of the same controller have succeeded, and so are not waited for
 * @param pending oldest first
 * @param faulty pending pods that are no members, as their labels are wrong
 * @param faults by uid, what is wrong with them
 */
public record GangCensus(
        PodName name,
        int size,
        List<PodInfo> placed,
        int done,
        List<PodInfo> pending,
        List<PodInfo> faulty,
        Map<String, String> faults) {
    public static final int MOST_MEMBERS = 1_024;

    public static GangCensus of(PodName name, Set<String> schedulers, SchedulerCache cache, PlanningIndex index) {
        List<PodInfo> pods = index.members(name).stream()
                .flatMap(member -> cache.pod(member).stream())
                .filter(pod -> !pod.terminating())
                .sorted(PodInfo.OLDEST_FIRST)
                .toList();
        var pending = new ArrayList<PodInfo>();
        var faults = new HashMap<String, String>();
        int size = 0;
        for (PodInfo pod : pods) {
            GangLabel label = index.of(pod.name()).gang();
            if (label == null || pod.stage() != PodInfo.Stage.PENDING || !schedulers.contains(pod.scheduler())) {
                continue;
            }
            try {
                int own = sizeOf(label, index);
                if (size != 0 && own != size) {
                    throw new IllegalArgumentException("it gives the gang %s the size %d, but %s gives it %d"
                            .formatted(name, own, pending.getFirst().name(), size));
                }
                size = own;
                pending.add(pod);
            } catch (IllegalArgumentException e) {
                faults.put(pod.uid(), String.valueOf(e.getMessage()));
            }
        }
        Set<String> owners = pending.stream()
                .map(pod -> index.of(pod.name()).owner())
                .filter(owner -> !owner.isEmpty())
                .collect(Collectors.toSet());
        long done = pods.stream()
                .map(pod -> index.of(pod.name()))
                .filter(pod -> pod.has(PodDetails.Feature.SUCCEEDED) && owners.contains(pod.owner()))
                .count();
        return new GangCensus(
                name,
                size,
                pods.stream().filter(PodInfo::isLive).toList(),
                (int) done,
                pending,
                pods.stream().filter(pod -> faults.containsKey(pod.uid())).toList(),
                faults);
    }

    /** Throws IllegalArgumentException if the labels give no usable size. */
    public static int sizeOf(GangLabel label, PlanningIndex index) {
        if (label.name().name().isEmpty()) {
            throw new IllegalArgumentException("it has the label %s but names no gang; add the label %s"
                    .formatted(GangLabel.SIZE, GangLabel.NAME));
        }
        Optional<Integer> ofGroup = label.podGroup() ? index.minMember(label.name()) : Optional.empty();
        if (ofGroup.isPresent()) {
            return withinLimit(Math.max(1, ofGroup.get()), "the minMember of the PodGroup " + label.name());
        }
        if (label.size() == null) {
            throw new IllegalArgumentException(
                    label.podGroup()
                            ? "its PodGroup %s of scheduling.x-k8s.io does not exist; create it, or add the label %s"
                                    .formatted(label.name(), GangLabel.SIZE)
                            : "it names the gang %s but no size; add the label %s"
                                    .formatted(label.name(), GangLabel.SIZE));
        }
        return withinLimit(
                label.size().matches("[0-9]{1,9}") ? Integer.parseInt(label.size()) : 0,
                "its label %s=%s".formatted(GangLabel.SIZE, label.size()));
    }

    private static int withinLimit(int size, String source) {
        if (size < 1 || size > MOST_MEMBERS) {
            throw new IllegalArgumentException("%s must be a number from 1 to %d".formatted(source, MOST_MEMBERS));
        }
        return size;
    }

    /** How many of the pending members must be bound together. Up to 1, they are placed like any pod. */
    public int needed() {
        return size - placed.size() - done;
    }

    List<PodInfo> nominated() {
        return pending.stream().filter(GangCensus::isNominated).toList();
    }

    static boolean isNominated(PodInfo pending) {
        return !pending.node().isEmpty();
    }

    /** Present while too few of its pods exist. */
    public Optional<String> incomplete() {
        int missing = needed() - pending.size();
        return missing <= 0
                ? Optional.empty()
                : Optional.of("its gang %s needs %d pods, and %d more must be created with this schedulerName"
                        .formatted(name, size, missing));
    }
}
