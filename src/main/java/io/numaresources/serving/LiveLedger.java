package io.numaresources.serving;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.apps.DaemonSet;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import io.numaresources.api.Names;
import io.numaresources.api.NodeResourceTopology;
import io.numaresources.placement.ClusterLedger;
import io.numaresources.placement.ExporterGroup;
import io.numaresources.placement.NodeFacts;
import io.numaresources.placement.PodFacts;
import io.numaresources.placement.Preferences;
import io.numaresources.topology.NrtReader;
import io.numaresources.topology.PodName;
import io.numaresources.topology.Reading;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** A {@link ClusterLedger} that watches keep current, with the one lock under which it may be used. */
public final class LiveLedger implements AutoCloseable {
    private final String namespace;
    private final ClusterLedger ledger;
    private final Preferences preferences = new Preferences();
    private volatile List<SharedIndexInformer<?>> informers = List.of();

    public LiveLedger(String namespace) {
        this.namespace = namespace;
        this.ledger = new ClusterLedger(namespace);
    }

    /** Starts the watches; {@code onRefusal} hears of each pod that a kubelet refuses from then on. */
    public void watch(KubernetesClient client, Consumer<PodFacts> onRefusal) {
        informers = List.of(
                Feed.start(
                        client.pods().inAnyNamespace(),
                        Pod::new,
                        pod -> update(() -> put(pod, onRefusal)),
                        gone -> update(() -> remove(new PodName(gone.getNamespace(), gone.getName())))),
                Feed.start(
                        client.nodes(),
                        Node::new,
                        node -> update(() -> ledger.putNode(NodeFacts.of(node))),
                        gone -> update(() -> ledger.removeNode(gone.getName()))),
                Feed.start(
                        client.resources(NodeResourceTopology.class),
                        NodeResourceTopology::new,
                        nrt -> {
                            Reading reading = NrtReader.read(nrt);
                            update(() -> ledger.putReading(nrt.getMetadata().getName(), reading));
                        },
                        gone -> update(() -> ledger.putReading(gone.getName(), Reading.MISSING))),
                Feed.start(
                        client.apps()
                                .daemonSets()
                                .inNamespace(namespace)
                                .withLabel(Names.EXPORTER_LABEL, Names.EXPORTER_LABEL_VALUE),
                        DaemonSet::new,
                        set -> update(() -> ledger.putGroup(set.getMetadata().getName(), ExporterGroup.of(set))),
                        gone -> update(() -> ledger.putGroup(gone.getName(), Optional.empty()))));
    }

    private void put(Pod given, Consumer<PodFacts> onRefusal) {
        PodFacts seen = ledger.facts(given);
        PodFacts before = ledger.pod(seen.name()).orElse(null);
        PodFacts pod = ledger.observe(seen, InstantSource.system().instant(), !isCurrent());
        preferences.put(seen.name(), given);
        boolean newlyRefused = pod.refusal() != null && before != null && before.refusal() == null;
        if (newlyRefused) {
            onRefusal.accept(pod);
        }
    }

    private void remove(PodName name) {
        ledger.removePod(name);
        preferences.remove(name);
    }

    /** Whether every watch has listed what exists and is still open. */
    public boolean isCurrent() {
        List<SharedIndexInformer<?>> all = informers;
        return !all.isEmpty() && all.stream().allMatch(informer -> informer.hasSynced() && informer.isWatching());
    }

    /** The latest resourceVersion that the watch of pods has shown, or empty. */
    public String podsVersion() {
        return informers.stream()
                .findFirst()
                .map(SharedIndexInformer::lastSyncResourceVersion)
                .orElse("");
    }

    /** For use only inside {@link #read}, {@link #update} and {@link #await}. */
    public ClusterLedger ledger() {
        return ledger;
    }

    /** Under the same rule as {@link #ledger}. */
    public Preferences preferences() {
        return preferences;
    }

    public synchronized <T> T read(Supplier<T> action) {
        return action.get();
    }

    /** Runs the action, and wakes those who await a change. */
    public synchronized void update(Runnable action) {
        action.run();
        notifyAll();
    }

    /** Tests the condition under the lock after each change, until it holds or the time is up. */
    public synchronized boolean await(Duration limit, BooleanSupplier condition) throws InterruptedException {
        long deadline = System.nanoTime() + limit.toNanos();
        while (!condition.getAsBoolean()) {
            long left = deadline - System.nanoTime();
            if (left <= 0) {
                return false;
            }
            TimeUnit.NANOSECONDS.timedWait(this, left);
        }
        return true;
    }

    @Override
    public void close() {
        informers.forEach(SharedIndexInformer::stop);
    }
}
