package io.numaresources.placement;

import io.numaresources.admission.Admission;
import io.numaresources.admission.NodeState;
import io.numaresources.admission.Verdict;
import io.numaresources.topology.Holding;
import io.numaresources.topology.Machine;
import io.numaresources.topology.PodName;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;

/** A kubelet made of the admission model, which is itself held to real kubelets' recordings. */
public final class ModelKubelet {
    private final Machine machine;
    private final Map<PodName, Verdict.Admitted> admitted = new LinkedHashMap<>();
    private final Map<PodName, Holding> held = new LinkedHashMap<>();

    public ModelKubelet(Machine machine) {
        this.machine = machine;
    }

    public Machine machine() {
        return machine;
    }

    public boolean admit(PodFacts pod) {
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
    public Map<PodName, Holding> list() {
        var listed = new HashMap<PodName, Holding>();
        admitted.forEach((name, verdict) -> listed.put(name, verdict.listed()));
        return listed;
    }
}
