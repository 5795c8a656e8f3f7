package io.numaresources.e2e;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.numaresources.scheduling.PodShapes;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** Small pods for our scheduler, which show that it binds. Closing deletes them. */
final class PodTraffic implements AutoCloseable {
    private static final String LABEL = "rollout-traffic";

    private final Lab lab;
    private final List<Pod> created = new CopyOnWriteArrayList<>();
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();

    PodTraffic(Lab lab) {
        this.lab = lab;
    }

    static void assertBinds(Lab lab) {
        try (PodTraffic traffic = new PodTraffic(lab)) {
            traffic.awaitAllBound();
        }
    }

    PodTraffic steadily() {
        var _ = timer.scheduleWithFixedDelay(this::add, 0, 3, TimeUnit.SECONDS);
        return this;
    }

    Pod add() {
        Pod pod = lab.client()
                .resource(new PodBuilder()
                        .withNewMetadata()
                        .withNamespace("default")
                        .withGenerateName(LABEL + "-")
                        .addToLabels("app", LABEL)
                        .endMetadata()
                        .withNewSpec()
                        .withSchedulerName(PodShapes.SCHEDULER)
                        .withAutomountServiceAccountToken(false)
                        .withTerminationGracePeriodSeconds(0L)
                        .addNewContainer()
                        .withName("idle")
                        .withImage(Lab.BUSYBOX)
                        .endContainer()
                        .endSpec()
                        .build())
                .create();
        created.add(pod);
        return pod;
    }

    /** Stops the stream, adds a last pod, and returns how many there were. */
    int awaitAllBound() {
        timer.close();
        add();
        lab.await(
                "every pod to be bound",
                () -> Stack.pods(lab, "default", "app=" + LABEL).stream()
                        .filter(pod -> pod.getSpec().getNodeName() != null)
                        .map(pod -> pod.getMetadata().getName())
                        .toList()
                        .containsAll(created.stream()
                                .map(pod -> pod.getMetadata().getName())
                                .toList()));
        return created.size();
    }

    @Override
    public void close() {
        timer.close();
        lab.client().pods().inNamespace("default").withLabel("app", LABEL).delete();
    }
}
