package io.numaresources.kubelet;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.numaresources.kubelet.Verdict.Admitted;
import io.numaresources.kubelet.Verdict.Rejected;
import io.numaresources.kubelet.pod.PodDemand;
import java.util.HashMap;
import java.util.Map;

/** Pods in short form, and verdicts on them. */
public final class PodDemands {
    private PodDemands() {}

    /**
     * Each container is written like {@code "init cpu=4 example.com/gpu=1"}: an optional {@code init} or {@code sidecar},
     * then its limits. Memory is 1Gi unless given. They are named c0, c1 and so on.
     */
    public static PodDemand pod(String... containers) {
        var spec = new PodSpec();
        for (int i = 0; i < containers.length; i++) {
            var limits = new HashMap<>(Map.of("memory", new Quantity("1Gi")));
            for (String word : containers[i].split(" ", -1)) {
                int equals = word.indexOf('=');
                if (equals > 0) {
                    limits.put(word.substring(0, equals), new Quantity(word.substring(equals + 1)));
                }
            }
            var container = new Container();
            container.setName("c" + i);
            container.setResources(new ResourceRequirements(null, limits, null));
            container.setRestartPolicy(containers[i].startsWith("sidecar") ? "Always" : null);
            boolean early = containers[i].startsWith("init") || containers[i].startsWith("sidecar");
            (early ? spec.getInitContainers() : spec.getContainers()).add(container);
        }
        var pod = new Pod();
        pod.setSpec(spec);
        return PodDemand.of(pod);
    }

    public static PodDemand manifest(String yaml) {
        return PodDemand.of(new KubernetesSerialization().unmarshal("apiVersion: v1\nkind: Pod\n" + yaml, Pod.class));
    }

    static Admitted admitted(NodeState node, PodDemand pod) {
        Verdict verdict = Admission.admit(node, pod);
        assertThat(verdict).isInstanceOf(Admitted.class);
        return (Admitted) verdict;
    }

    static Rejected rejected(NodeState node, PodDemand pod) {
        Verdict verdict = Admission.admit(node, pod);
        assertThat(verdict).isInstanceOf(Rejected.class);
        return (Rejected) verdict;
    }

    static NodeState running(NodeState node, PodDemand pod) {
        return node.plusRunning(admitted(node, pod));
    }
}
