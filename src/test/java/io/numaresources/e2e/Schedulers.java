package io.numaresources.e2e;

import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.Pod;
import io.numaresources.api.NUMAResourcesScheduler;
import io.numaresources.health.Conditions;
import java.util.List;

/** Finds and upsets the running scheduler and exporters. */
final class Schedulers {
    private Schedulers() {}

    static List<Pod> pods(Lab lab) {
        return Stack.pods(lab, Stack.NAMESPACE, "app=secondary-scheduler");
    }

    static Pod exporterOn(Lab lab, String node) {
        return Stack.pods(lab, Stack.NAMESPACE, "name=resource-topology").stream()
                .filter(pod -> node.equals(pod.getSpec().getNodeName()))
                .findAny()
                .orElseThrow();
    }

    static Pod leader(Lab lab) {
        return lab.awaitValue(
                "a leading scheduler",
                () -> {
                    String holder = lab.client()
                            .leases()
                            .inNamespace(Stack.NAMESPACE)
                            .withName("numa-scheduler-leader")
                            .require()
                            .getSpec()
                            .getHolderIdentity();
                    return pods(lab).stream()
                            .filter(pod -> String.valueOf(holder)
                                    .startsWith(pod.getMetadata().getName() + "_"))
                            .findAny()
                            .orElse(null);
                },
                pod -> !pod.isMarkedForDeletion());
    }

    /** Merges the JSON into the spec, where null removes a field, and waits until that is what runs. */
    static void configure(Lab lab, String spec) {
        lab.kubectl("patch", "numaressched", "numaresourcesscheduler", "--type=merge", "-p", "{\"spec\":" + spec + "}");
        lab.awaitCondition(NUMAResourcesScheduler.class, Conditions.PROGRESSING, "False");
        lab.awaitCondition(NUMAResourcesScheduler.class, Conditions.AVAILABLE, "True");
    }

    /** Sends a signal, such as SIGKILL, to one container through its node's runtime. */
    static void signal(Lab lab, Pod pod, String container, String signal) {
        String id = pod.getStatus().getContainerStatuses().stream()
                .filter(status -> status.getName().equals(container))
                .map(ContainerStatus::getContainerID)
                .findAny()
                .orElseThrow()
                .replace("containerd://", "");
        lab.numaCluster(
                "node-exec", pod.getSpec().getNodeName(), "ctr", "-n", "k8s.io", "tasks", "kill", "-s", signal, id);
    }
}
