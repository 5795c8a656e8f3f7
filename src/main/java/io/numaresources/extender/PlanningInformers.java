package io.numaresources.extender;

import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.numaresources.k8s.PodName;
import io.numaresources.runtime.client.ForwardingInformer;
import io.numaresources.runtime.client.PodGroups;
import io.numaresources.scheduling.planning.GangLabel;
import io.numaresources.scheduling.planning.PlanningIndex;
import java.util.concurrent.atomic.AtomicBoolean;

/** The informers that keep a {@link PlanningIndex} current. Few clusters have PodGroups, so their watch starts with the first pod that names one. */
final class PlanningInformers {
    private final KubernetesClient client;
    private final PlanningIndex index;
    private final AtomicBoolean watchesPodGroups = new AtomicBoolean();
    private final ForwardingInformer<PodDisruptionBudget> budgets;

    /** The watches last as long as the client. */
    PlanningInformers(KubernetesClient client, PlanningIndex index) {
        this.client = client;
        this.index = index;
        budgets = ForwardingInformer.start(
                client.policy().v1().podDisruptionBudget().inAnyNamespace(),
                PodDisruptionBudget::new,
                index.budgets()::put,
                gone -> index.budgets().remove(PodName.of(gone)));
    }

    boolean hasSynced() {
        return budgets.hasSynced();
    }

    void podChanged(PodName name, Pod pod) {
        index.putPod(name, pod);
        if (pod.getMetadata().getLabels().containsKey(GangLabel.POD_GROUP)
                && pod.getSpec().getNodeName() == null
                && !watchesPodGroups.getAndSet(true)) {
            var _ = ForwardingInformer.start(
                    client.genericKubernetesResources(PodGroups.DEFINITION).inAnyNamespace(),
                    GenericKubernetesResource::new,
                    index::putPodGroup,
                    gone -> index.removePodGroup(PodName.of(gone)));
        }
    }
}
