package io.numaresources.scheduling;

import io.numaresources.k8s.PodName;
import io.numaresources.kubelet.Admission;
import io.numaresources.kubelet.NodeState;
import io.numaresources.kubelet.Verdict;
import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.model.machine.Allocation;
import io.numaresources.model.machine.Machine;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;

/** A kubelet made of the admission model, which is itself held to real kubelets' recordings. */
public final class ModelKubelet {
    private final Machine machine;
    private final Map<PodName, Verdict.Admitted> admitted = new LinkedHashMap<>();
    private final Map<PodName, Allocation> held = new LinkedHashMap<>();

    public ModelKubelet(Machine machine) {
        this.machine = machine;
    }

    public Machine machine() {
        return machine;
    }

    public boolean admit(PodInfo pod) {
        if (Admission.admit(state(), pod.demand()) instanceof Verdict.Admitted verdict) {
            admitted.put(pod.name(), verdict);
            held.put(pod.name(), verdict.starting());
            return true;
        }
        return false;
    }

    /** The pod's init containers are done. */
    public void start(PodName pod) {
        held.put(pod, admitted.get(pod).running());
    }

    public void release(PodName pod) {
        admitted.remove(pod);
        held.remove(pod);
    }

    public NodeState state() {
        return NodeState.of(machine, held.values());
    }

    /** As the pod-resources API would. */
    public Map<PodName, Allocation> list() {
        var listed = new HashMap<PodName, Allocation>();
        admitted.forEach((name, verdict) -> listed.put(name, verdict.listed()));
        return listed;
    }
}
