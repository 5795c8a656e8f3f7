package io.numaresources.placement;

import io.fabric8.kubernetes.api.model.PodBuilder;
import io.numaresources.admission.PodDemand;
import io.numaresources.placement.PodFacts.Role;
import io.numaresources.placement.PodFacts.Stage;
import io.numaresources.topology.PodName;
import java.time.Instant;
import java.util.Set;

/** Pod facts in a few words. A pod's uid is its name, and {@code db~2} is a second pod named db. */
public final class TestPods {
    public static final String NAMESPACE = "default";
    public static final Instant START = Instant.parse("2026-01-01T00:00:00Z");

    private TestPods() {}

    public static PodName name(String uid) {
        return new PodName(NAMESPACE, uid.replaceAll("~.*", ""));
    }

    public static PodFacts pending(String uid, String shape) {
        return pod(uid, shape, "", Stage.PENDING);
    }

    public static PodFacts pod(String uid, String shape, String node, Stage stage) {
        var demand =
                PodDemand.of(new PodBuilder().withSpec(PodShapes.spec(shape)).build());
        return new PodFacts(
                name(uid),
                uid,
                node,
                PodShapes.SCHEDULER,
                demand,
                0,
                stage,
                false,
                Role.WORKLOAD,
                Set.of(),
                START,
                START,
                null);
    }

    public static PodFacts at(Stage stage, PodFacts pod) {
        return copy(pod, stage, pod.terminating(), pod.role(), pod.since(), null);
    }

    public static PodFacts terminating(PodFacts pod) {
        return copy(pod, pod.stage(), true, pod.role(), pod.since(), null);
    }

    public static PodFacts as(Role role, PodFacts pod) {
        return copy(pod, pod.stage(), pod.terminating(), role, pod.since(), null);
    }

    public static PodFacts since(Instant time, PodFacts pod) {
        return copy(pod, pod.stage(), pod.terminating(), pod.role(), time, pod.refusal());
    }

    public static PodFacts refused(PodFacts pod) {
        return copy(pod, Stage.FINISHED, false, pod.role(), pod.since(), "TopologyAffinityError");
    }

    public static PodFacts with(PodFacts.Trait trait, PodFacts pod) {
        return new PodFacts(
                pod.name(),
                pod.uid(),
                pod.node(),
                pod.scheduler(),
                pod.demand(),
                pod.priority(),
                pod.stage(),
                pod.terminating(),
                pod.role(),
                Set.of(trait),
                pod.since(),
                pod.observed(),
                pod.refusal());
    }

    private static PodFacts copy(
            PodFacts pod, Stage stage, boolean terminating, Role role, Instant since, String refusal) {
        return new PodFacts(
                pod.name(),
                pod.uid(),
                pod.node(),
                pod.scheduler(),
                pod.demand(),
                pod.priority(),
                stage,
                terminating,
                role,
                pod.traits(),
                since,
                since,
                refusal);
    }
}
