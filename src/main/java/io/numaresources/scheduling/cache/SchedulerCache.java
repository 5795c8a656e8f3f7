package io.numaresources.scheduling.cache;

import io.fabric8.kubernetes.api.model.Pod;
import io.numaresources.k8s.NodeSummary;
import io.numaresources.k8s.PodName;
import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.kubelet.pod.PodInfo.Stage;
import io.numaresources.model.report.ParsedTopology;
import io.numaresources.model.report.Report;
import io.numaresources.scheduling.cache.NodeSnapshot.ClusterState;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The scheduler's cache: the latest facts about a cluster, by node. Any thread may use it. It hands out immutable {@link
 * NodeSnapshot}s, so verdicts need no lock, and it holds its own lock only for work on one node. Events may come in any
 * order between kinds, but each kind must come from one thread.
 */
public final class SchedulerCache {
    private final Object lock = new Object();
    private final Map<String, NodeEntry> entries = new ConcurrentHashMap<>();
    private final Map<PodName, PodInfo> pods = new ConcurrentHashMap<>();

    private final BindReservations bindReservations = new BindReservations(this, lock);
    private final Holds holds = new Holds(this, lock);
    private final PodIndex podIndex = new PodIndex(this);
    private final ChangeNotifier notifier = new ChangeNotifier();
    private volatile ClusterState cluster;

    /** As of the last {@link #expire}. */
    private Instant time = Instant.MIN;

    public SchedulerCache(String exporterNamespace) {
        cluster = new ClusterState(exporterNamespace, new TreeMap<>(), Instant.MIN, new Interner());
    }

    /** A cache with the same facts and no reservations, which changes apart from this one. */
    public SchedulerCache copy() {
        var copy = new SchedulerCache(cluster.exporterNamespace());
        copy.cluster = new ClusterState(cluster.exporterNamespace(), cluster.groups(), Instant.MIN, cluster.shared());
        synchronized (lock) {
            copy.time = time;
        }
        for (String name : entries.keySet()) {
            NodeSnapshot node = snapshot(name);
            copy.change(name, entry -> {
                entry.node = node.facts().orElse(null);
                entry.reading = node.reading();
            });
        }
        pods.values().forEach(copy::putPod);
        return copy;
    }

    /** A pod's facts, sharing what is equal with the pods seen before. */
    public PodInfo facts(Pod pod) {
        return PodInfo.of(pod, cluster.shared()::demand);
    }

    /** Returns whether that changed anything. */
    public boolean putNode(NodeSummary node) {
        synchronized (lock) {
            NodeEntry entry = entries.get(node.name());
            boolean changed = entry == null || !node.equals(entry.node);
            if (changed) {
                change(node.name(), found -> found.node = node);
            }
            return changed;
        }
    }

    public void removeNode(String name) {
        change(name, entry -> entry.node = null);
    }

    public void putTopology(String node, ParsedTopology reading) {
        ParsedTopology kept =
                reading instanceof Report report ? report.with(cluster.shared().machine(report.machine())) : reading;
        change(node, entry -> {
            entry.reading = kept;
            if (kept instanceof Report report) {
                entry.alignedInBoot = UnmanagedNodes.alignsSharedPods(report) ? report.bootId() : null;
            }
        });
    }

    public void putGroup(String daemonSet, Optional<ExporterNodeSelector> group) {
        var groups = new TreeMap<>(cluster.groups());
        groups.compute(daemonSet, (_, _) -> group.orElse(null));
        if (!groups.equals(cluster.groups())) {
            synchronized (lock) {
                cluster = new ClusterState(cluster.exporterNamespace(), groups, cluster.lastListed(), cluster.shared());
            }
            entries.keySet().forEach(node -> change(node, _ -> {}));
        }
    }

    /**
     * Puts a pod from a watch, and dates it by our own clock, which may differ from the API server's.
     *
     * @param listed whether the watches are still catching up, so that the change may be an old one
     */
    public PodInfo observe(PodInfo seen, Instant now, boolean listed) {
        if (listed) {
            synchronized (lock) {
                cluster = new ClusterState(cluster.exporterNamespace(), cluster.groups(), now, cluster.shared());
            }
        }
        PodInfo pod = seen.observedAfter(pods.get(seen.name()), now, listed);
        putPod(pod);
        return pod;
    }

    public void putPod(PodInfo pod) {
        PodInfo previous = pods.get(pod.name());
        if (pod.equals(previous)) {
            return;
        }
        boolean replaced = previous != null && !previous.uid().equals(pod.uid());
        List<PodInfo> inFlight =
                replaced || (!pod.isLive() && pod.rejection() == null) ? inFlightWith(previous) : List.of();
        synchronized (lock) {
            pods.put(pod.name(), pod);
            podIndex.replace(previous, pod);
            if (previous != null) {
                takeOffItsNode(previous, inFlight);
                if (replaced) {
                    releaseAll(previous.uid());
                }
            }
            if (pod.stage() != Stage.PENDING) {
                releaseAll(pod.uid());
            }
            if (!pod.node().isEmpty()) {
                change(pod.node(), entry -> {
                    entry.pods.put(pod.name(), pod);
                    entry.rejections = pod.rejection() == null ? entry.rejections : entry.rejections.plus(pod);
                });
            }
            notifier.signal();
        }
    }

    public void removePod(PodName name) {
        PodInfo previous = pods.get(name);
        if (previous != null) {
            List<PodInfo> inFlight = inFlightWith(previous);
            synchronized (lock) {
                pods.remove(name);
                podIndex.replace(previous, null);
                takeOffItsNode(previous, inFlight);
                releaseAll(previous.uid());
            }
        }
    }

    /** Reserves room for a pending pod, unless its node has changed since the snapshot on which it was judged. */
    public Optional<Reservation> tryReserve(PodInfo pod, NodeSnapshot judged, Instant now) {
        return bindReservations.tryReserve(pod, judged, now);
    }

    /** For a bind that is known to have failed. The pod's other reservations keep the room. */
    public void release(Reservation reservation) {
        bindReservations.release(reservation);
    }

    /** The node to which an earlier bind of the pod may still succeed. */
    public Optional<String> reservedNode(PodInfo pod) {
        return bindReservations.nodeOf(pod);
    }

    /** Applies the passing of time; call it every second or so. */
    public void expire(Instant now) {
        synchronized (lock) {
            time = now;
        }
        holds.expire(now);
        bindReservations.expire(now);
        entries.forEach((node, entry) -> {
            NodeSnapshot snapshot = entry.snapshot;
            if ((snapshot != null && snapshot.hasAgedAt(now)) || entry.rejections.ageAt(now)) {
                change(node, found -> found.rejections = found.rejections.withoutOld(now));
            }
        });
    }

    /** Tells of every node that the cache has now, and of each change from then on. */
    public ChangedNodes follow() {
        ChangedNodes changes = notifier.follow();
        entries.keySet().forEach(changes::add);
        return changes;
    }

    public Holds holds() {
        return holds;
    }

    public PodIndex podIndex() {
        return podIndex;
    }

    public ChangeNotifier notifier() {
        return notifier;
    }

    public boolean hasChangedSince(String node, long seen) {
        NodeEntry entry = entries.get(node);
        return entry == null || entry.changedAt > seen;
    }

    /** The node as it is now. It may be one that does not exist. */
    public NodeSnapshot snapshot(String node) {
        NodeEntry entry = entries.get(node);
        NodeSnapshot known = entry == null ? null : entry.snapshot;
        if (known != null && isLatest(known)) {
            return known;
        }
        synchronized (lock) {
            NodeEntry present = entries.getOrDefault(node, new NodeEntry());
            NodeSnapshot latest = present.snapshot;
            if (latest == null || !isLatest(latest)) {
                latest = new NodeSnapshot(present, cluster, time);
                present.snapshot = latest;
            }
            return latest;
        }
    }

    public boolean isLatest(NodeSnapshot snapshot) {
        return snapshot.isLatestUnder(cluster);
    }

    /** Empty for a node that does not exist. */
    public Optional<NodeInfo> node(String name) {
        return snapshot(name).info();
    }

    public List<NodeSummary> nodes() {
        return entries.keySet().stream()
                .sorted()
                .flatMap(name -> snapshot(name).facts().stream())
                .toList();
    }

    /** The names of all nodes, and of reports whose node is gone. */
    public Set<String> names() {
        return Set.copyOf(entries.keySet());
    }

    public ParsedTopology reading(String node) {
        return snapshot(node).reading();
    }

    /** The latest pods, of any scheduler, that the node's kubelet rejected in the last hour; oldest first. */
    public List<PodInfo> rejections(String node) {
        NodeEntry entry = entries.get(node);
        return entry == null ? List.of() : entry.rejections.pods();
    }

    public Optional<PodInfo> pod(PodName name) {
        return Optional.ofNullable(pods.get(name));
    }

    public boolean isPending(PodInfo pod) {
        PodInfo latest = pods.get(pod.name());
        return latest != null && latest.uid().equals(pod.uid()) && latest.stage() == Stage.PENDING;
    }

    public Collection<PodInfo> pods() {
        return List.copyOf(pods.values());
    }

    /** The pods in flight to its node, if this is one of them. */
    private List<PodInfo> inFlightWith(@Nullable PodInfo pod) {
        if (pod == null
                || pod.node().isEmpty()
                || !pod.isLive()
                || !pod.demand().needsAlignment()) {
            return List.of();
        }
        List<PodInfo> inFlight = node(pod.node()).map(NodeInfo::uncovered).orElse(List.of());
        return inFlight.contains(pod) ? inFlight : List.of();
    }

    /** A pod that ends while in flight may have decided the zones of the others, and of any reserved a moment ago. */
    private void takeOffItsNode(PodInfo pod, List<PodInfo> inFlight) {
        if (!pod.node().isEmpty()) {
            change(pod.node(), entry -> {
                entry.pods.remove(pod.name());
                if (!inFlight.isEmpty()) {
                    entry.displaced = Stream.concat(
                                    inFlight.stream(),
                                    entry.reservations.stream()
                                            .filter(held -> !held.isHold())
                                            .map(Reservation::owner))
                            .map(PodInfo::uid)
                            .collect(Collectors.toSet());
                }
            });
        }
    }

    private void releaseAll(String uid) {
        holds.release(uid);
        bindReservations.releaseAll(uid);
    }

    void change(String node, Consumer<NodeEntry> edit) {
        synchronized (lock) {
            NodeEntry entry = entries.computeIfAbsent(node, _ -> new NodeEntry());
            entry.snapshot = null;
            edit.accept(entry);
            entry.changedAt = notifier.version() + 1;
            if (entry.isEmpty()) {
                entries.remove(node);
            }
            notifier.nodeChanged(node);
        }
    }
}
