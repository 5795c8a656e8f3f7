package io.numaresources.placement;

import io.fabric8.kubernetes.api.model.Pod;
import io.numaresources.placement.PodFacts.Stage;
import io.numaresources.topology.PodName;
import io.numaresources.topology.Reading;
import io.numaresources.topology.Report;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * The latest facts about a cluster, indexed by node, from which each {@link NodeLedger} is derived on demand. Events
 * may come in any order between kinds. Not safe for several threads.
 */
public final class ClusterLedger {

    private final String exporterNamespace;
    private final Map<String, NodeSlot> slots = new HashMap<>();
    private final Map<PodName, PodFacts> pods = new HashMap<>();
    private final Reservations reservations = new Reservations();
    private final Map<String, ExporterGroup> groups = new TreeMap<>();
    private final SharedValues shared = new SharedValues();
    private final List<Changes> followers = new ArrayList<>();

    /** As of the last {@link #expire}. */
    private Instant time = Instant.MIN;

    /** The last time that a pod came from a list. Other pods may have come and gone unseen before it. */
    private Instant lastListed = Instant.MIN;

    /** Only pods in this namespace can vouch for a node as its exporter. */
    public ClusterLedger(String exporterNamespace) {
        this.exporterNamespace = exporterNamespace;
    }

    /** A pod's facts, sharing what is equal with the pods seen before. */
    public PodFacts facts(Pod pod) {
        return PodFacts.of(pod, shared::demand);
    }

    public void putNode(NodeFacts node) {
        NodeSlot slot = slots.get(node.name());
        if (slot == null || !node.equals(slot.node)) {
            touch(node.name()).node = node;
        }
    }

    public void removeNode(String name) {
        touch(name).node = null;
    }

    public void putReading(String node, Reading reading) {
        touch(node).reading =
                reading instanceof Report report ? report.with(shared.machine(report.machine())) : reading;
    }

    public void putGroup(String daemonSet, Optional<ExporterGroup> group) {
        if (!group.equals(Optional.ofNullable(groups.get(daemonSet)))) {
            groups.compute(daemonSet, (_, _) -> group.orElse(null));
            slots.keySet().forEach(this::touch);
        }
    }

    /**
     * Puts a pod from a watch, and dates it by our own clock, which may differ from the API server's.
     *
     * @param listed whether the watches are still catching up, so that the change may be an old one
     */
    public PodFacts observe(PodFacts seen, Instant now, boolean listed) {
        PodFacts earlier =
                pod(seen.name()).filter(known -> known.uid().equals(seen.uid())).orElse(null);
        PodFacts pod = seen.after(earlier);
        Instant observed;
        if (earlier == null) {
            observed = listed && pod.since().isBefore(now) ? pod.since() : now;
        } else {
            boolean news = (earlier.stage() == Stage.PENDING && pod.stage() != Stage.PENDING)
                    || (earlier.refusal() == null && pod.refusal() != null);
            observed = news ? now : earlier.observed();
        }
        lastListed = listed ? now : lastListed;
        putPod(pod.observedAt(observed));
        return pod;
    }

    public void putPod(PodFacts pod) {
        PodFacts previous = pods.get(pod.name());
        if (pod.equals(previous)) {
            return;
        }
        if (previous != null) {
            if (!previous.uid().equals(pod.uid()) || (!pod.isLive() && pod.refusal() == null)) {
                noteEnd(previous);
            }
            unindex(previous);
        }
        if (previous != null && !previous.uid().equals(pod.uid())) {
            release(previous.uid());
        }
        if (pod.stage() != Stage.PENDING) {
            release(pod.uid());
        }
        pods.put(pod.name(), pod);
        if (!pod.node().isEmpty()) {
            NodeSlot slot = touch(pod.node());
            slot.pods.put(pod.name(), pod);
            if (pod.refusal() != null) {
                slot.refusals.add(pod);
            }
        }
    }

    public void removePod(PodName name) {
        PodFacts previous = pods.remove(name);
        if (previous != null) {
            noteEnd(previous);
            unindex(previous);
            release(previous.uid());
        }
    }

    /** Counts a pod on a node from before its bind is sent until the watch shows the outcome. */
    public void reserve(PodFacts pod, String node, Instant now) {
        reservations.add(pod.uid(), node, now);
        touch(node).reserved.put(pod.uid(), pod.boundTo(node, now));
    }

    /** For the bind reserved at that time, if it is known to have failed. The pod's other binds keep the room. */
    public void unreserve(String uid, Instant reserved) {
        if (reservations.failed(uid, reserved)) {
            release(uid);
        }
    }

    /** The node to which an earlier bind of the pod may still succeed. */
    Optional<String> reservedNode(PodFacts pod) {
        return reservations.node(pod.uid());
    }

    /** Applies the passing of time; call it every second or so. */
    public void expire(Instant now) {
        time = now;
        reservations.expire(now).forEach(this::release);
        slots.values().removeIf(NodeSlot::isEmpty);
        slots.forEach((node, slot) -> {
            if (slot.derived != null && slot.derived.isOutdatedAt(now)) {
                touch(node);
            }
            if (!slot.refusals.isEmpty()) {
                slot.refusals.forgetOld(now);
                announce(node);
            }
        });
    }

    /** Tells of every node that the ledger has now, and of each change from then on. */
    public Changes follow() {
        var changes = new Changes(slots.keySet());
        followers.add(changes);
        return changes;
    }

    public Optional<PodFacts> pod(PodName name) {
        return Optional.ofNullable(pods.get(name));
    }

    public Collection<PodFacts> pods() {
        return List.copyOf(pods.values());
    }

    /** The names of all nodes, and of reports whose node is gone. */
    public Set<String> names() {
        return Set.copyOf(slots.keySet());
    }

    public Reading reading(String node) {
        NodeSlot slot = slots.get(node);
        return slot == null ? Reading.MISSING : slot.reading;
    }

    /** The pods, of any scheduler, that the node's kubelet refused in the last hour; oldest first. */
    public List<PodFacts> refusals(String node) {
        NodeSlot slot = slots.get(node);
        return slot == null ? List.of() : slot.refusals.all();
    }

    /** Empty for a node that does not exist. */
    public Optional<NodeLedger> node(String name) {
        NodeSlot slot = slots.get(name);
        if (slot == null || slot.node == null) {
            return Optional.empty();
        }
        if (slot.derived == null) {
            try {
                slot.derived = derive(slot.node, slot);
            } catch (RuntimeException e) {
                // A report that parses may still describe an impossible machine, and must affect no other node.
                slot.reading = new Reading.Malformed("it describes no possible machine (" + e + ")");
                slot.derived = derive(slot.node, slot);
            }
        }
        return Optional.of(slot.derived);
    }

    /** The node, if its verdicts depend on a pod's demand alone, and not on the time or on which pod it is. */
    Optional<NodeLedger> quiet(String name) {
        NodeSlot slot = slots.get(name);
        return slot != null && slot.refusals.isEmpty() && slot.reserved.isEmpty()
                ? node(name).filter(NodeLedger::isQuiet)
                : Optional.empty();
    }

    /** The verdict once the pods with these uids have ended. */
    Fit fitAfterEvicting(PodFacts pod, String node, Set<String> victims, Instant now) {
        NodeSlot slot = slots.get(node);
        NodeLedger ledger = node(node).orElse(null);
        if (slot == null || ledger == null) {
            return Fit.Waits.of(new Closure(Closure.Kind.CatchingUp, "the node is not known yet"));
        }
        Optional<Fit.Waits> aftermath = reservedNode(pod)
                .filter(other -> !other.equals(node))
                .map(Fit.Waits::reservedOn)
                .or(() -> slot.aftermath(pod, ledger, lastListed, now));
        if (aftermath.isPresent()) {
            return aftermath.get();
        }
        // A pod whose earlier bind may still succeed does not compete with itself.
        if (!victims.isEmpty() || (!slot.reserved.isEmpty() && slot.reserved.containsKey(pod.uid()))) {
            List<PodFacts> others = ledger.inputs().pods().stream()
                    .filter(other -> !other.uid().equals(pod.uid()))
                    .map(other -> victims.contains(other.uid()) ? other.finished() : other)
                    .toList();
            return new NodeLedger(ledger.inputs().with(others), shared, time).fit(pod, now);
        }
        return ledger.fit(pod, now);
    }

    private NodeLedger derive(NodeFacts node, NodeSlot slot) {
        return new NodeLedger(slot.inputs(node, groups.values(), exporterNamespace), shared, time);
    }

    private void noteEnd(PodFacts pod) {
        NodeSlot slot = slots.get(pod.node());
        if (slot != null && pod.isLive() && pod.demand().needsAlignment()) {
            slot.noteEnd(pod, node(pod.node()).map(NodeLedger::uncovered).orElse(List.of()));
        }
    }

    private void unindex(PodFacts pod) {
        if (!pod.node().isEmpty()) {
            touch(pod.node()).pods.remove(pod.name());
        }
    }

    private void release(String uid) {
        reservations.remove(uid).ifPresent(node -> touch(node).reserved.remove(uid));
    }

    private NodeSlot touch(String node) {
        NodeSlot slot = slots.computeIfAbsent(node, _ -> new NodeSlot());
        slot.derived = null;
        announce(node);
        return slot;
    }

    private void announce(String node) {
        followers.forEach(changes -> changes.add(node));
    }
}
