package io.numaresources.e2e;

import java.util.List;
import java.util.Map;

/** Nodes of every policy, beside the two default ones. */
final class MixedNodes {
    static final String WHOLE_CORES = "whole-cores";
    static final String RESTRICTED = "restricted";
    static final String BEST_EFFORT = "best-effort";
    static final String NO_POLICY = "no-policy";
    static final String GPU = "example.com/gpu";

    private static final Map<String, List<String>> OPTIONS = Map.of(
            WHOLE_CORES,
            List.of("--full-pcpus-only", "--scope=container", "--hugepages=512,0"),
            RESTRICTED,
            List.of("--policy=restricted", "--devices=" + GPU + "=2,2", "--memory-policy=None", "--no-hugepages-dir=1"),
            BEST_EFFORT,
            List.of("--policy=best-effort", "--devices=" + GPU + "=4,4"),
            NO_POLICY,
            List.of("--policy=none", "--memory-policy=None", "--cores=12,8"));

    private MixedNodes() {}

    static void add(Lab lab) {
        Stack.install(lab);
        // More replicas would only load the machine, and would land on nodes that are about to go.
        Schedulers.configure(lab, "{\"replicas\":2}");
        AtOnce.forEach(OPTIONS.keySet(), node -> add(lab, node));
        Stack.awaitHealthy(lab, _ -> true);
    }

    static void add(Lab lab, String node) {
        lab.addNode(node, OPTIONS.get(node).toArray(String[]::new));
    }

    static void remove(Lab lab) {
        OPTIONS.keySet().forEach(lab::removeNode);
        Schedulers.configure(lab, "{\"replicas\":null,\"restartSafety\":null}");
    }
}
