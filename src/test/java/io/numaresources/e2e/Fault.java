package io.numaresources.e2e;

import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;

/** What goes wrong during churn, in the order that it does. A short run meets only the first few. */
enum Fault {
    LEADER_DELETED,
    EXTENDER_KILLED,
    EXPORTER_KILLED,
    REPORT_DELETED,
    KUBELET_RESTARTED,
    OPERATOR_KILLED,
    LEADER_KILLED,
    /** This also ends every watch, and those that are behind have expired. */
    API_SERVER_RESTARTED,
    LEADER_FROZEN,
    NODE_REPLACED;

    /** Longer than the lease, so that another replica takes over. */
    private static final Duration FROZEN = Duration.ofSeconds(20);

    private static final String NODE = MixedNodes.BEST_EFFORT;

    void strike(Lab lab) throws InterruptedException {
        switch (this) {
            case LEADER_DELETED -> lab.client().resource(Schedulers.leader(lab)).delete();
            case EXTENDER_KILLED -> Schedulers.signal(lab, Schedulers.leader(lab), "extender", "SIGKILL");
            case LEADER_KILLED -> Schedulers.signal(lab, Schedulers.leader(lab), "secondary-scheduler", "SIGKILL");
            case EXPORTER_KILLED -> kill(lab, "name=resource-topology");
            case OPERATOR_KILLED -> kill(lab, "app=numaresources-operator");
            case REPORT_DELETED -> lab.kubectl("delete", "noderesourcetopology", NODE, "--wait=false");
            case KUBELET_RESTARTED -> lab.service(NODE, "kubelet", "restart");
            case API_SERVER_RESTARTED -> {
                lab.service("control", "kube-apiserver", "restart");
                lab.await(
                        "the API server",
                        () -> lab.tryKubectl("", "get", "--raw", "/readyz").exitCode() == 0);
            }
            case LEADER_FROZEN -> freezeLeader(lab);
            case NODE_REPLACED -> {
                lab.removeNode(NODE);
                MixedNodes.add(lab, NODE);
            }
        }
    }

    private static void kill(Lab lab, String selector) {
        Pod pod = Stack.pods(lab, Stack.NAMESPACE, selector).getFirst();
        Schedulers.signal(lab, pod, pod.getSpec().getContainers().getFirst().getName(), "SIGKILL");
    }

    private static void freezeLeader(Lab lab) throws InterruptedException {
        Pod leader = Schedulers.leader(lab);
        leader.getSpec().getContainers().forEach(one -> Schedulers.signal(lab, leader, one.getName(), "SIGSTOP"));
        Thread.sleep(FROZEN);
        leader.getSpec().getContainers().forEach(one -> Schedulers.signal(lab, leader, one.getName(), "SIGCONT"));
    }
}
