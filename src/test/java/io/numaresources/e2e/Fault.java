package io.numaresources.e2e;

import static io.numaresources.health.nodes.TopologyConditions.TOPOLOGY_READY;

import io.fabric8.kubernetes.api.model.Pod;
import io.numaresources.api.NUMAResourcesScheduler;
import io.numaresources.api.Names;
import io.numaresources.render.scheduler.SchedulerNames;

/** What goes wrong during churn. */
enum Fault {
    LEADER_DELETED,
    LEADER_KILLED,
    EXTENDER_KILLED,
    OPERATOR_KILLED,
    EXPORTER_KILLED,
    LEADER_FROZEN,
    API_SERVER_RESTARTED,
    WATCHES_EXPIRED,
    KUBELET_RESTARTED,
    REPORT_DELETED,
    NODE_REPLACED;

    /** Where the faults of a node strike. */
    static final String NODE = MixedNodes.BEST_EFFORT;

    void strike(Lab lab, Churn churn) {
        switch (this) {
            case LEADER_DELETED -> lab.client().resource(Schedulers.leader(lab)).delete();
            case LEADER_KILLED -> Schedulers.signal(lab, Schedulers.leader(lab), SchedulerNames.SCHEDULER, "SIGKILL");
            case EXTENDER_KILLED -> Schedulers.signal(lab, Schedulers.leader(lab), Names.EXTENDER_CONTAINER, "SIGKILL");
            case OPERATOR_KILLED -> signal(lab, Stack.awaitOperator(lab, Stack.NAMESPACE), "SIGKILL");
            case EXPORTER_KILLED -> signal(lab, Schedulers.exporterOn(lab, NODE), "SIGKILL");
            case LEADER_FROZEN -> freezeLeader(lab);
            case API_SERVER_RESTARTED -> {
                lab.service("control", "kube-apiserver", "restart");
                lab.await(
                        "the API server",
                        () -> lab.tryKubectl("", "get", "--raw", "/readyz").exitCode() == 0);
            }
            case WATCHES_EXPIRED -> new WatchExpiry(lab).hideTheDeletionOf(churn.giveUpOne(), NODE);
            case KUBELET_RESTARTED -> restartKubelet(lab);
            case REPORT_DELETED -> lab.kubectl("delete", "noderesourcetopology", NODE, "--wait=false");
            case NODE_REPLACED -> {
                lab.removeNode(NODE).forEach(churn::writeOff);
                MixedNodes.add(lab, NODE);
            }
        }
    }

    private static void signal(Lab lab, Pod pod, String signal) {
        pod.getSpec().getContainers().forEach(one -> Schedulers.signal(lab, pod, one.getName(), signal));
    }

    /** It comes back deposed, and does not know it. */
    private static void freezeLeader(Lab lab) {
        Pod leader = Schedulers.leader(lab);
        signal(lab, leader, "SIGSTOP");
        try {
            lab.await(
                    "another leader",
                    () -> !Schedulers.leader(lab)
                            .getMetadata()
                            .getUid()
                            .equals(leader.getMetadata().getUid()));
        } finally {
            signal(lab, leader, "SIGCONT");
        }
    }

    /** It stays down until status has told of it. */
    private static void restartKubelet(Lab lab) {
        lab.service(NODE, "kubelet", "stop");
        try {
            lab.awaitValue(
                    "status to tell of the kubelet",
                    () -> lab.condition(NUMAResourcesScheduler.class, TOPOLOGY_READY)
                            .orElse(null),
                    said -> said.getStatus().equals("False")
                            && said.getMessage().contains(NODE + ": the kubelet does not answer"));
        } finally {
            lab.service(NODE, "kubelet", "start");
        }
    }
}
