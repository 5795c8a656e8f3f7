package io.numaresources.scheduling;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.numaresources.api.Names;
import io.numaresources.k8s.PodName;
import io.numaresources.kubelet.pod.PodDemand;
import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.kubelet.pod.PodInfo.Role;
import io.numaresources.kubelet.pod.PodInfo.Stage;
import io.numaresources.kubelet.pod.PodMetadata;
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

    public static PodInfo pending(String uid, String shape) {
        return pod(uid, shape, "", Stage.PENDING);
    }

    public static PodInfo pod(String uid, String shape, String node, Stage stage) {
        var demand =
                PodDemand.of(new PodBuilder().withSpec(PodShapes.spec(shape)).build());
        return new PodInfo(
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
                PodMetadata.NONE,
                START,
                START,
                null);
    }

    public static PodInfo at(Stage stage, PodInfo pod) {
        return copy(pod, stage, pod.terminating(), pod.role(), pod.since(), null);
    }

    public static PodInfo terminating(PodInfo pod) {
        return copy(pod, pod.stage(), true, pod.role(), pod.since(), null);
    }

    public static PodInfo as(Role role, PodInfo pod) {
        return copy(pod, pod.stage(), pod.terminating(), role, pod.since(), null);
    }

    public static PodInfo since(Instant time, PodInfo pod) {
        return copy(pod, pod.stage(), pod.terminating(), pod.role(), time, pod.rejection());
    }

    public static PodInfo rejected(PodInfo pod) {
        return copy(pod, Stage.FINISHED, false, pod.role(), pod.since(), "TopologyAffinityError");
    }

    public static PodInfo with(PodInfo.Trait trait, PodInfo pod) {
        return new PodInfo(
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
                pod.metadata(),
                pod.since(),
                pod.observed(),
                pod.rejection());
    }

    private static PodInfo copy(
            PodInfo pod, Stage stage, boolean terminating, Role role, Instant since, String rejection) {
        return new PodInfo(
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
                pod.metadata(),
                since,
                since,
                rejection);
    }

    public static PodInfo withPriority(int priority, PodInfo pod) {
        return new PodInfo(
                pod.name(),
                pod.uid(),
                pod.node(),
                pod.scheduler(),
                pod.demand(),
                priority,
                pod.stage(),
                pod.terminating(),
                pod.role(),
                pod.traits(),
                pod.metadata(),
                pod.since(),
                pod.observed(),
                pod.rejection());
    }

    public static PodInfo renamed(String uid, PodInfo pod) {
        return new PodInfo(
                name(uid),
                uid,
                pod.node(),
                pod.scheduler(),
                pod.demand(),
                pod.priority(),
                pod.stage(),
                pod.terminating(),
                pod.role(),
                pod.traits(),
                pod.metadata(),
                pod.since(),
                pod.observed(),
                pod.rejection());
    }

    /** With labels, annotations and an owner, written as YAML. */
    public static PodInfo withMetadata(String yaml, PodInfo pod) {
        ObjectMeta given =
                new KubernetesSerialization().unmarshal("---\n" + yaml.replace("@", Names.PREFIX), ObjectMeta.class);
        PodMetadata metadata = PodInfo.of(new PodBuilder()
                        .withMetadata(given)
                        .withNewSpec()
                        .endSpec()
                        .build())
                .metadata();
        return new PodInfo(
                pod.name(),
                pod.uid(),
                pod.node(),
                pod.scheduler(),
                pod.demand(),
                pod.priority(),
                pod.stage(),
                pod.terminating(),
                pod.role(),
                pod.traits(),
                metadata,
                pod.since(),
                pod.observed(),
                pod.rejection());
    }
}
