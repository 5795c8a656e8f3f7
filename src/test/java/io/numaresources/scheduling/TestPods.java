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
import java.util.function.Consumer;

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
        return edited(renamed(uid, PodInfo.pending(demand)), draft -> {
            draft.node = node;
            draft.scheduler = PodShapes.SCHEDULER;
            draft.stage = stage;
            draft.since = START;
            draft.observed = START;
        });
    }

    public static PodInfo at(Stage stage, PodInfo pod) {
        return edited(reset(pod), draft -> draft.stage = stage);
    }

    public static PodInfo terminating(PodInfo pod) {
        return reset(pod).asTerminating();
    }

    public static PodInfo as(Role role, PodInfo pod) {
        return edited(reset(pod), draft -> draft.role = role);
    }

    public static PodInfo since(Instant time, PodInfo pod) {
        return edited(pod.observedAt(time), draft -> draft.since = time);
    }

    public static PodInfo rejected(PodInfo pod) {
        return edited(at(Stage.FINISHED, pod), draft -> {
            draft.terminating = false;
            draft.rejection = "TopologyAffinityError";
        });
    }

    public static PodInfo with(PodInfo.Trait trait, PodInfo pod) {
        return edited(pod, draft -> draft.traits = Set.of(trait));
    }

    public static PodInfo withPriority(int priority, PodInfo pod) {
        return edited(pod, draft -> draft.priority = priority);
    }

    public static PodInfo renamed(String uid, PodInfo pod) {
        return edited(pod, draft -> {
            draft.name = name(uid);
            draft.uid = uid;
        });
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
        return edited(pod, draft -> draft.metadata = metadata);
    }

    /** The pod as a list would show it, with no rejection. */
    private static PodInfo reset(PodInfo pod) {
        return edited(pod.observedAt(pod.since()), draft -> draft.rejection = null);
    }

    private static PodInfo edited(PodInfo pod, Consumer<PodInfo.Draft> edit) {
        var draft = new PodInfo.Draft(pod);
        edit.accept(draft);
        return draft.build();
    }
}
