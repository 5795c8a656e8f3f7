package io.numaresources.scheduling;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodSpecBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import java.util.HashMap;
import java.util.Map;

/**
 * Pod specs in a few words. Containers are joined by {@code +}; each is a CPU count, then any of {@code memory=4Gi},
 * another {@code resource=amount}, {@code init}, {@code sidecar} and {@code burstable}. Memory is 1Gi unless given.
 */
public final class PodShapes {
    public static final String SCHEDULER = "topo-aware-scheduler";

    private PodShapes() {}

    public static PodSpec spec(String shape) {
        var spec = new PodSpecBuilder()
                .withSchedulerName(SCHEDULER)
                .withAutomountServiceAccountToken(false)
                .withTerminationGracePeriodSeconds(1L);
        String[] containers = shape.split(" \\+ ", -1);
        for (int i = 0; i < containers.length; i++) {
            Container container = container("c" + i, containers[i]);
            if (containers[i].contains("init")) {
                spec.addToInitContainers(container.edit().withCommand("true").build());
            } else if (containers[i].contains("sidecar")) {
                spec.addToInitContainers(
                        container.edit().withRestartPolicy("Always").build());
            } else {
                spec.addToContainers(container);
            }
        }
        return spec.build();
    }

    private static Container container(String name, String shape) {
        String[] words = shape.split(" ", -1);
        var amounts = new HashMap<>(Map.of("cpu", new Quantity(words[0]), "memory", new Quantity("1Gi")));
        for (String word : words) {
            int equals = word.indexOf('=');
            if (equals > 0) {
                amounts.put(word.substring(0, equals), new Quantity(word.substring(equals + 1)));
            }
        }
        var limits = new HashMap<>(amounts);
        if (shape.contains("burstable")) {
            limits.remove("cpu");
        }
        return new ContainerBuilder()
                .withName(name)
                .withImage("localhost/busybox:lab")
                .withNewResources()
                .withRequests(amounts)
                .withLimits(limits)
                .endResources()
                .build();
    }
}
