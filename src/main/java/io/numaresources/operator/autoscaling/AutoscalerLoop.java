package io.numaresources.operator.autoscaling;

import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.PersistentVolume;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.numaresources.api.NUMAResourcesScheduler;
import io.numaresources.api.Names;
import io.numaresources.api.SchedulerSpec;
import io.numaresources.autoscaling.Autoscaler;
import io.numaresources.autoscaling.AutoscalingCondition;
import io.numaresources.autoscaling.Placeholders;
import io.numaresources.compat.ProfileParser;
import io.numaresources.k8s.PodName;
import io.numaresources.operator.cluster.Installation;
import io.numaresources.runtime.client.CacheInformers;
import io.numaresources.runtime.client.ForwardingInformer;
import io.numaresources.scheduling.cache.SchedulerCache;
import io.numaresources.scheduling.planning.Applicant;
import io.numaresources.scheduling.planning.PlanningIndex;
import io.numaresources.whatif.ClusterFacts;
import io.numaresources.whatif.NodeRules;
import io.numaresources.whatif.ScaleDownGuard;
import io.numaresources.whatif.Volumes;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The threads that keep placeholders and nodes' annotations as they should be. They are no reconciler, as they must also
 * clean up once the resource has gone. They read only caches, and write only what differs.
 */
public final class AutoscalerLoop {
    private static final Logger LOG = LoggerFactory.getLogger(AutoscalerLoop.class);
    private static final Duration TICK = Duration.ofSeconds(1);
    private static final Duration AFTER_A_FAILURE = Duration.ofSeconds(15);

    /** Each thread rests this many times as long as it worked, counting up to {@link #LONGEST_WORK}. */
    private static final int REST = 9;

    private static final Duration LONGEST_WORK = Duration.ofSeconds(10);

    public final AlignedPods pods;
    private final KubernetesClient client;
    private final CacheInformers informers;
    private final SchedulerCache cache;
    private final BooleanSupplier leading;
    private final InstantSource clock;
    private final Placeholders placeholders;
    private final PlaceholderWriter writer;
    private final NodeMarker marker;
    private final List<Runnable> listeners = new CopyOnWriteArrayList<>();

    private volatile @Nullable NUMAResourcesScheduler resource;
    private volatile @Nullable Set<String> guarded;
    private volatile @Nullable Condition condition;
    private final Volumes volumes = new Volumes();
    private volatile List<ForwardingInformer<?>> volumeWatches = List.of();
    private List<Object> guardedFor = List.of();

    public AutoscalerLoop(
            KubernetesClient client,
            CacheInformers informers,
            Installation installation,
            BooleanSupplier leading,
            InstantSource clock) {
        this.client = client;
        this.informers = informers;
        this.leading = leading;
        this.clock = clock;
        cache = informers.cache();
        pods = new AlignedPods(cache, installation.namespace());
        placeholders = new Placeholders(installation.image());
        writer = new PlaceholderWriter(client, installation.namespace(), clock);
        marker = new NodeMarker(client, cache);
    }

    public void nodeSeen(Node node) {
        marker.nodeSeen(node);
    }

    /** Empty until this operator has led for a moment. */
    public Optional<Condition> condition() {
        return Optional.ofNullable(condition);
    }

    public void onConditionChanged(Runnable listener) {
        listeners.add(listener);
    }

    public void start() {
        var resources = ForwardingInformer.start(
                client.resources(NUMAResourcesScheduler.class).withName(NUMAResourcesScheduler.NAME),
                NUMAResourcesScheduler::new,
                seen -> resource = seen,
                _ -> resource = null);
        BooleanSupplier mayAct = () -> leading.getAsBoolean() && informers.isCurrent() && resources.isWatching();
        // The guard takes seconds on a large cluster, and a placeholder must go at once.
        Thread.ofPlatform().name("placeholders").daemon().start(() -> repeat(mayAct, this::act));
        Thread.ofPlatform().name("scale-down-guard").daemon().start(() -> repeat(mayAct, this::guard));
    }

    private void repeat(BooleanSupplier mayAct, Consumer<SchedulerSpec> step) {
        try {
            while (true) {
                long start = System.nanoTime();
                try {
                    NUMAResourcesScheduler current = resource;
                    if (mayAct.getAsBoolean() && (current == null || !Names.isPaused(current))) {
                        step.accept(current == null ? SchedulerSpec.EMPTY : current.specOrEmpty());
                    }
                    Thread.sleep(TICK.plusNanos(REST * Math.min(System.nanoTime() - start, LONGEST_WORK.toNanos())));
                } catch (KubernetesClientException e) {
                    LOG.warn("Cannot act for the autoscaler: {}", e.getMessage());
                    if (e.getStatus() != null && e.getCode() / 100 == 4) {
                        publish(AutoscalingCondition.failed(e.getStatus().getMessage()));
                    }
                    Thread.sleep(AFTER_A_FAILURE);
                } catch (RuntimeException e) {
                    LOG.error("Cannot plan for the autoscaler", e);
                    Thread.sleep(AFTER_A_FAILURE);
                }
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    private void guard(SchedulerSpec spec) {
        List<Object> inputs = List.of(spec, cache.notifier().version(), volumes.version());
        if (Autoscaler.of(spec).isEmpty()) {
            guarded = null;
        } else if (volumeWatches.isEmpty()) {
            volumeWatches = List.of(
                    ForwardingInformer.start(
                            client.persistentVolumeClaims().inAnyNamespace(),
                            PersistentVolumeClaim::new,
                            volumes::put,
                            volumes::removeClaim),
                    ForwardingInformer.start(
                            client.persistentVolumes(), PersistentVolume::new, volumes::put, volumes::removeVolume));
        } else if (volumeWatches.stream().allMatch(ForwardingInformer::hasSynced)
                && (guarded == null || !inputs.equals(guardedFor))) {
            guarded = ScaleDownGuard.nodesToKeep(facts(spec, Map.copyOf(pods.all)));
            guardedFor = inputs;
        }
    }

    private ClusterFacts facts(SchedulerSpec spec, Map<PodName, Applicant> aligned) {
        return new ClusterFacts(
                cache,
                new PlanningIndex(),
                aligned,
                new NodeRules(Set.of(), volumes),
                ProfileParser.lenient(spec),
                clock.instant());
    }

    private void act(SchedulerSpec spec) {
        Optional<Autoscaler> autoscaler = Autoscaler.of(spec);
        Placeholders.Plan plan = placeholders.plan(
                List.copyOf(pods.unschedulable.values()),
                List.copyOf(pods.placeholders.values()),
                autoscaler,
                facts(spec, pods.all));
        plan.delete().forEach(writer::delete);
        Set<String> keep = autoscaler.isEmpty() ? Set.of() : guarded;
        // Until the guard has decided, the annotations of an earlier leader stand.
        if (keep != null) {
            marker.mark(autoscaler, keep, plan.excludedNodes());
            List<String> refusals = plan.create().stream()
                    .flatMap(placeholder -> writer.create(placeholder, resource).stream())
                    .toList();
            publish(
                    refusals.isEmpty()
                            ? AutoscalingCondition.of(autoscaler, plan, keep.size(), marker.overruled(autoscaler, keep))
                            : AutoscalingCondition.failed(refusals.getFirst()));
        }
    }

    private void publish(Condition next) {
        if (!next.equals(condition)) {
            condition = next;
            listeners.forEach(Runnable::run);
        }
    }
}
