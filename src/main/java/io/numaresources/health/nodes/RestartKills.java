package io.numaresources.health.nodes;

import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectReference;
import io.numaresources.health.nodes.RestartImpact.Victim;
import io.numaresources.k8s.PodName;
import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.scheduling.cache.SchedulerCache;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * The pods that a restarted kubelet killed. Such a pod may end Succeeded with no reason, so the only sign is the
 * kubelet's Event that it rejected a pod that had already run. A kill is known for as long as that Event lasts.
 */
public final class RestartKills {
    public static final String EVENT_REASON = "SMTAlignmentError";

    private record Subject(PodName pod, String uid) {}

    private final SchedulerCache cache;
    private final Map<String, Subject> undecidedByEvent = new HashMap<>();
    private final Map<String, Victim> killedByEvent = new HashMap<>();

    RestartKills(SchedulerCache cache) {
        this.cache = cache;
    }

    public synchronized void putEvent(Event event) {
        ObjectReference about = event.getInvolvedObject();
        if (!EVENT_REASON.equals(event.getReason()) || about == null || about.getUid() == null) {
            return;
        }
        String key = key(event.getMetadata());
        var subject = new Subject(new PodName(about.getNamespace(), about.getName()), about.getUid());
        // At once, as a StatefulSet deletes the pod as soon as it has ended.
        if (!decide(key, subject)) {
            undecidedByEvent.put(key, subject);
        }
    }

    public synchronized void removeEvent(ObjectMeta event) {
        undecidedByEvent.remove(key(event));
        killedByEvent.remove(key(event));
    }

    synchronized Map<String, List<Victim>> byNode() {
        undecidedByEvent.entrySet().removeIf(entry -> decide(entry.getKey(), entry.getValue()));
        return killedByEvent.values().stream()
                .distinct()
                .sorted(Victim.BY_NAME)
                .collect(Collectors.groupingBy(Victim::node));
    }

    /** False until the pod's status tells whether it ever ran. */
    private boolean decide(String event, Subject subject) {
        PodInfo pod = cache.pod(subject.pod())
                .filter(found -> found.uid().equals(subject.uid()))
                .orElse(null);
        if (pod == null || pod.stage() == PodInfo.Stage.PENDING || pod.stage() == PodInfo.Stage.BOUND) {
            return false;
        }
        if (pod.rejection() == null) {
            killedByEvent.put(event, Victim.of(pod));
        }
        return true;
    }

    private static String key(ObjectMeta event) {
        return event.getNamespace() + "/" + event.getName();
    }
}
