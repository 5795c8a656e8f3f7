package io.numaresources.scheduling;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudgetBuilder;
import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.scheduling.cache.SchedulerCache;
import io.numaresources.scheduling.planning.Applicant;
import io.numaresources.scheduling.planning.PlanningIndex;
import io.numaresources.scheduling.preemption.ClusterActions;
import io.numaresources.scheduling.preemption.HeldPlan;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Model nodes with the planners on them, and a record of what those do. Time passes only when a test says so. */
public final class PlanningCluster implements ClusterActions {
    public final SchedulerCache cache = new SchedulerCache(TestPods.NAMESPACE);
    public final PlanningIndex index = new PlanningIndex();
    public final NodeEvaluator evaluator = new NodeEvaluator(cache, TestNode.SETTINGS);
    public final Map<String, TestNode> nodes = new TreeMap<>();
    public final List<String> evicted = new ArrayList<>();
    public final List<String> wasted = new ArrayList<>();
    public final List<String> requeued = new ArrayList<>();
    public final List<String> events = new ArrayList<>();
    public final Map<String, String> nominated = new TreeMap<>();
    public Instant now = TestPods.START;
    public String refusal;

    public TestNode node(String name) {
        return nodes.computeIfAbsent(name, _ -> new TestNode(cache, name, Machines.DEFAULT));
    }

    public PodInfo run(String node, String name, String shape, int priority) {
        return node(node).show(TestPods.withPriority(priority, node(node).run(name, shape)));
    }

    /** A pending pod that the watch has shown. Labels are written key=value. */
    public Pod create(String name, String shape, int priority, Consumer<PodSpec> edit, String... labels) {
        Pod pod = new PodBuilder()
                .withNewMetadata()
                .withNamespace(TestPods.NAMESPACE)
                .withName(name)
                .withUid(name)
                .withLabels(Stream.of(labels)
                        .map(label -> label.split("=", 2))
                        .collect(Collectors.toMap(label -> label[0], label -> label[1])))
                .endMetadata()
                .withNewSpecLike(PodShapes.spec(shape))
                .withPriority(priority)
                .endSpec()
                .build();
        edit.accept(pod.getSpec());
        index.putPod(TestPods.name(name), pod);
        cache.putPod(cache.facts(pod));
        return pod;
    }

    public Applicant applicant(Pod pod) {
        return Applicant.of(pod, cache.facts(pod));
    }

    public void budget(String app, int allowed) {
        index.budgets()
                .put(new PodDisruptionBudgetBuilder()
                        .withNewMetadata()
                        .withNamespace(TestPods.NAMESPACE)
                        .withName(app)
                        .endMetadata()
                        .withNewSpec()
                        .withNewSelector()
                        .addToMatchLabels("app", app)
                        .endSelector()
                        .endSpec()
                        .withNewStatus()
                        .withDisruptionsAllowed(allowed)
                        .endStatus()
                        .build());
    }

    public void label(PodInfo pod, String app) {
        index.putPod(
                pod.name(),
                new PodBuilder()
                        .withNewMetadata()
                        .addToLabels("app", app)
                        .endMetadata()
                        .withNewSpec()
                        .endSpec()
                        .build());
    }

    /** The pod ends, and its node reports that. */
    public void end(String name) {
        PodInfo pod = cache.pod(TestPods.name(name)).orElseThrow();
        node(pod.node()).delete(pod);
        node(pod.node()).report();
    }

    @Override
    public void evict(HeldPlan plan) {
        if (refusal != null) {
            plan.refuse(refusal);
            return;
        }
        plan.victims().forEach(victim -> {
            evicted.add(victim.uid());
            node(victim.node()).show(victim.asTerminating());
        });
    }

    @Override
    public void nominate(PodInfo pod, String node) {
        nominated.compute(pod.uid(), (_, _) -> node.isEmpty() ? null : node);
        if (cache.isPending(pod)) {
            cache.putPod(pod.nominatedTo(node, pod.priority()));
        }
    }

    @Override
    public void requeue(PodInfo pod) {
        requeued.add(pod.uid());
    }

    @Override
    public void event(PodInfo pod, boolean warning, String reason, String message) {
        events.add(reason + ": " + message);
    }

    @Override
    public void countPreemption(int victims) {}

    @Override
    public void countWaste(Waste waste, int victims) {
        wasted.addAll(Collections.nCopies(victims, waste.name()));
    }

    @Override
    public void countGangStarted() {}
}
