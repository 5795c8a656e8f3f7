package io.numaresources.e2e;

import io.fabric8.kubernetes.api.model.PodSpec;
import java.util.function.Consumer;

/** The PriorityClasses of the tests. They stay, as other tests do not mind them. */
final class Priorities {
    private Priorities() {}

    static void create(Lab lab) {
        lab.apply("""
                ---
                {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: medium}, value: 100}
                ---
                {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: high}, value: 200}
                """);
    }

    static Consumer<PodSpec> priority(String name) {
        return spec -> spec.setPriorityClassName(name);
    }

    /** The pod ignores SIGTERM, so it takes its whole grace period to end. */
    static Consumer<PodSpec> slowToEnd(long seconds) {
        return Workloads.running("sleep 999d").andThen(spec -> spec.setTerminationGracePeriodSeconds(seconds));
    }
}
