package io.numaresources.e2e;

import io.fabric8.kubernetes.api.model.Pod;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Finds and upsets the running scheduler and exporters. */
final class Schedulers {
    private Schedulers() {}

    static List<Pod> pods(Lab lab) {
        return Stack.pods(lab, Stack.NAMESPACE, "app=secondary-scheduler");
    }

    static Pod exporterOn(Lab lab, String node) {
        return Stack.awaitPod(
                lab,
                Stack.NAMESPACE,
                "name=resource-topology",
                pod -> node.equals(pod.getSpec().getNodeName()));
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
        Stack.awaitScheduler(lab);
    }

    /** Sends a signal, such as SIGKILL, to one container through its node's runtime. */
    static void signal(Lab lab, Pod pod, String container, String signal) {
        // A container may lead or serve before the pod's status shows it.
        String id = lab.awaitValue(
                        "the container " + container + " to run",
                        () -> lab.client().resource(pod).require().getStatus().getContainerStatuses().stream()
                                .filter(status -> status.getName().equals(container))
                                .findAny()
                                .orElse(null),
                        status -> status.getState().getRunning() != null)
                .getContainerID()
                .replace("containerd://", "");
        lab.numaCluster(
                "node-exec", pod.getSpec().getNodeName(), "ctr", "-n", "k8s.io", "tasks", "kill", "-s", signal, id);
    }

    /** Whether it is one of the scheduler pod's two programs. */
    static boolean runsIn(ProcessHandle process, Pod pod) {
        try {
            return process.info()
                            .commandLine()
                            .filter(line -> line.contains("kube-scheduler") || line.contains("launcher/extender"))
                            .isPresent()
                    && Files.readString(Path.of("/proc/" + process.pid() + "/cgroup"))
                            .contains(pod.getMetadata().getUid());
        } catch (IOException _) {
            return false;
        }
    }
}
