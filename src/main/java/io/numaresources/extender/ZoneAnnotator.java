package io.numaresources.extender;

import io.fabric8.kubernetes.client.KubernetesClientException;
import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.scheduling.cache.ChangedNodes;
import io.numaresources.scheduling.cache.ContainerZones;
import io.numaresources.scheduling.cache.NodeInfo;
import io.numaresources.scheduling.cache.SchedulerCache;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.SequencedSet;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The loop that keeps pods' {@link PodMetadata#ZONES_ANNOTATION} true. A bind writes the expected zones at no extra cost, so this
 * writes only where the report says otherwise, as when the kubelet took a burst in another order.
 */
final class ZoneAnnotator {
    private static final Logger LOG = LoggerFactory.getLogger(ZoneAnnotator.class);
    private static final Duration PAUSE = Duration.ofMillis(500);

    /** With the pause, this bounds the writes after an upgrade, when no pod has the annotation yet. */
    private static final int WRITES_PER_PASS = 10;

    private final SchedulerCache cache;
    private final ChangedNodes changes;
    private final PodStatusWriter writer;
    private final Set<String> schedulerNames;
    private final SequencedSet<String> unchecked = new LinkedHashSet<>();

    ZoneAnnotator(SchedulerCache cache, PodStatusWriter writer) {
        this.cache = cache;
        this.writer = writer;
        changes = cache.follow();
        schedulerNames = writer.settings().schedulerNames();
    }

    /** Returns only when interrupted. */
    void run(BooleanSupplier mayAct) {
        try {
            while (true) {
                Thread.sleep(PAUSE);
                if (mayAct.getAsBoolean()) {
                    pass();
                }
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    private void pass() {
        unchecked.addAll(changes.take());
        for (int writes = 0; writes < WRITES_PER_PASS && !unchecked.isEmpty(); ) {
            writes += cache.node(unchecked.removeFirst()).map(this::correct).orElse(0);
        }
    }

    private int correct(NodeInfo node) {
        int writes = 0;
        for (PodInfo pod : node.inputs().pods()) {
            boolean ours = pod.stage().isAdmitted() && !pod.terminating() && schedulerNames.contains(pod.scheduler());
            String zones = ours ? ContainerZones.text(ContainerZones.reported(pod, node)) : "";
            if (!zones.isEmpty() && !zones.equals(pod.metadata().zones())) {
                writes++;
                try {
                    writer.annotateZones(pod, zones);
                } catch (KubernetesClientException e) {
                    // The node's next change brings another try.
                    LOG.info("Cannot annotate {} with its zones: {}", pod.name(), e.getMessage());
                }
            }
        }
        return writes;
    }
}
