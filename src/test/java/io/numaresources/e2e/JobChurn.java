package io.numaresources.e2e;

import static io.numaresources.e2e.MixedNodes.GPU;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.numaresources.kubelet.pod.PodInfo;
import java.util.List;
import java.util.Random;

/** Seeded short Jobs, long-running pods and in-place resizes. Most pods have init containers. */
final class JobChurn {
    private static final int MOST_JOBS = 14;
    private static final int MOST_SERVICES = 22;

    private final Workloads pods;
    private final Random random;
    int jobs;
    int services;
    int resizes;

    JobChurn(Workloads pods, long seed) {
        this.pods = pods;
        this.random = new Random(seed);
    }

    static boolean isJob(Pod pod) {
        return pod.getMetadata().getName().startsWith("job-");
    }

    void step() {
        if (pods.all().stream().filter(JobChurn::isJob).count() < MOST_JOBS) {
            pods.runJob("job-" + jobs++, shape(), Workloads.running("sleep " + random.nextInt(4)));
        }
        List<Pod> lasting = pods.all().stream()
                .filter(pod -> !isJob(pod) && !pod.isMarkedForDeletion())
                .toList();
        if (random.nextInt(4) > 0) {
            return;
        }
        if (lasting.size() < MOST_SERVICES / 2 + random.nextInt(MOST_SERVICES / 2)) {
            addService();
            return;
        }
        Pod chosen = lasting.get(random.nextInt(lasting.size()));
        if (random.nextBoolean() && PodInfo.of(chosen).stage() == PodInfo.Stage.STARTED) {
            resize(chosen);
        } else {
            pods.delete(chosen.getMetadata().getName());
        }
    }

    void addService() {
        pods.create("service-" + services++, random.nextInt(5) == 0 ? cpus() + " burstable" : shape());
    }

    private void resize(Pod pod) {
        boolean guaranteed = "Guaranteed".equals(pod.getStatus().getQosClass());
        try {
            pods.resize(pod.getMetadata().getName(), 1 + random.nextInt(guaranteed ? 24 : 6));
            resizes++;
        } catch (KubernetesClientException e) {
            System.out.println("The API server refuses a resize: " + e.getMessage());
        }
    }

    private String shape() {
        return switch (random.nextInt(8)) {
            case 0 -> Integer.toString(cpus());
            case 1 -> cpus() + " init + " + cpus() + " init + " + cpus();
            case 2 -> cpus() + " init + 1 sidecar + " + cpus();
            case 3 -> cpus() + " init + " + cpus() + " " + GPU + "=1";
            default -> cpus() + " init + " + cpus();
        };
    }

    private int cpus() {
        return 1 + random.nextInt(7);
    }
}
