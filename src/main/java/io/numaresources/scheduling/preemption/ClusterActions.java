package io.numaresources.scheduling.preemption;

import io.numaresources.kubelet.pod.PodInfo;

/** What preemption and gangs do to the cluster. Each call returns at once. */
public interface ClusterActions {
    /** Why evictions did not get their preemptor the room. */
    enum Waste {
        RoomTaken,
        TimedOut,
        PreemptorGone,
        BoundElsewhere,
        Refused,
        GangNotBound
    }

    /** Evicts all the plan's victims. If the API server would refuse one it evicts none, and tells the plan why. */
    void evict(HeldPlan plan);

    /** Sets the pod's nominated node, or clears it for the empty string, and has kube-scheduler try the pod again. */
    void nominate(PodInfo pod, String node);

    /** Has kube-scheduler try the pod again. */
    void requeue(PodInfo pod);

    void event(PodInfo pod, boolean warning, String reason, String message);

    void countPreemption(int victims);

    void countWaste(Waste waste, int victims);

    void countGangStarted();
}
