package io.numaresources.e2e;

import io.numaresources.api.ExtenderSettings;
import io.numaresources.placement.ClusterLedger;
import io.numaresources.placement.Fit;
import io.numaresources.placement.Placer;
import io.numaresources.placement.PodFacts;
import io.numaresources.placement.PodShapes;
import io.numaresources.serving.LiveLedger;
import java.time.Instant;
import java.util.Map;
import java.util.function.Predicate;

/** Waits for what a ledger shows that has just listed the cluster, and so has missed nothing. */
final class FreshLedger {
    private static final ExtenderSettings SETTINGS = new ExtenderSettings(
            PodShapes.SCHEDULER, "", ExtenderSettings.Strategy.LeastAllocated, Map.of(), false, false, false);

    private FreshLedger() {}

    /** Until every node is open and its report shows all its pods. Before that, a better node may be passed over. */
    static void awaitReports(Lab lab) {
        await(
                lab,
                "every report to show its node's pods",
                ledger -> ledger.names().stream()
                        .flatMap(name -> ledger.node(name).stream())
                        .allMatch(node -> node.closure(Instant.now()).isEmpty()
                                && node.uncovered().isEmpty()));
    }

    /** Until every bound pod has the kubelet's answer and no node has room for any pod that waits. */
    static void awaitNothingWaitingFits(Lab lab, String namespace) {
        await(
                lab,
                "every pod to be admitted or to fit nowhere",
                ledger -> ledger.pods().stream()
                        .filter(pod -> pod.name().namespace().equals(namespace))
                        .allMatch(pod -> isSettled(pod, ledger)));
    }

    private static void await(Lab lab, String what, Predicate<ClusterLedger> test) {
        try (var live = new LiveLedger(Stack.NAMESPACE)) {
            live.start(lab.client(), new LiveLedger.Listener() {});
            lab.await(what, () -> live.isCurrent() && test.test(live.cache()));
        }
    }

    private static boolean isSettled(PodFacts pod, ClusterLedger ledger) {
        var placer = new Placer(ledger, SETTINGS);
        return switch (pod.stage()) {
            case BOUND -> false;
            case PENDING ->
                ledger.names().stream()
                        .filter(node -> offers(ledger, node, pod))
                        .allMatch(node -> placer.fit(pod, node, Instant.now()) instanceof Fit.Waits waits
                                && waits.kind() == Fit.Waits.Kind.NO_ROOM);
            case ADMITTED, STARTED, FINISHED -> !pod.terminating();
        };
    }

    /** A kubelet would admit a pod that asks for a resource it lacks altogether, but kube-scheduler never sends one. */
    private static boolean offers(ClusterLedger ledger, String node, PodFacts pod) {
        return ledger.node(node).stream()
                .allMatch(known -> known.inputs()
                        .node()
                        .allocatable()
                        .keySet()
                        .containsAll(pod.demand().requests().keySet()));
    }
}
