package io.numaresources.e2e;

import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.runtime.client.CacheInformers;
import io.numaresources.scheduling.NodeEvaluator;
import io.numaresources.scheduling.TestNode;
import io.numaresources.scheduling.cache.SchedulerCache;
import java.time.Instant;
import java.util.function.Predicate;

/** Waits for what a cache shows that has just listed the cluster, and so has missed nothing. */
final class FreshLedger {
    private FreshLedger() {}

    /** Until every node is open and its report shows all its pods. Before that, a better node may be passed over. */
    static void awaitReports(Lab lab) {
        await(
                lab,
                "every report to show its node's pods",
                cache -> cache.names().stream()
                        .flatMap(name -> cache.node(name).stream())
                        .allMatch(node -> node.unavailable(Instant.now()).isEmpty()
                                && node.uncovered().isEmpty()));
    }

    /** Until every bound pod has the kubelet's answer and no node has room for any pod that waits. */
    static void awaitNothingWaitingFits(Lab lab, String namespace) {
        await(
                lab,
                "every pod to be admitted or to fit nowhere",
                cache -> cache.pods().stream()
                        .filter(pod -> pod.name().namespace().equals(namespace))
                        .allMatch(pod -> isSettled(pod, cache)));
    }

    private static void await(Lab lab, String what, Predicate<SchedulerCache> test) {
        try (var live = new CacheInformers(Stack.NAMESPACE)) {
            live.start(lab.client(), new CacheInformers.Listener() {});
            lab.await(what, () -> live.isCurrent() && test.test(live.cache()));
        }
    }

    private static boolean isSettled(PodInfo pod, SchedulerCache cache) {
        var evaluator = new NodeEvaluator(cache, TestNode.SETTINGS);
        return switch (pod.stage()) {
            case BOUND -> false;
            case PENDING ->
                cache.names().stream()
                        .filter(node -> offers(cache, node, pod))
                        .allMatch(
                                node -> evaluator.fit(pod, node, Instant.now()).lacksRoom());
            case ADMITTED, STARTED, FINISHED -> !pod.terminating();
        };
    }

    /** A kubelet would admit a pod that asks for a resource it lacks altogether, but kube-scheduler never sends one. */
    private static boolean offers(SchedulerCache cache, String node, PodInfo pod) {
        return cache.node(node).stream()
                .allMatch(known -> known.inputs()
                        .node()
                        .allocatable()
                        .keySet()
                        .containsAll(pod.demand().requests().keySet()));
    }
}
