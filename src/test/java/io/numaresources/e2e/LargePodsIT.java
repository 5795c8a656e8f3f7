package io.numaresources.e2e;

import static io.numaresources.e2e.Workloads.on;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.numaresources.scheduling.PodShapes;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Pods of another scheduler whose annotations together are larger than the extender's heap. */
class LargePodsIT {
    private static final Lab LAB = Lab.get();
    private static final int COUNT = 500;
    private static final String ANNOTATION = "x".repeat(250 << 10);

    @RegisterExtension
    final Workloads pods = new Workloads();

    @AfterAll
    static void restore() {
        Schedulers.configure(LAB, "{\"extenderResources\": null}");
    }

    @Test
    void theOperatorAndAnExtenderWithASmallLimitStartBesideThem() {
        Stack.install(LAB);
        for (int i = 0; i < COUNT; i++) {
            PodSpec spec = PodShapes.spec("10m burstable");
            spec.setSchedulerName("another-scheduler");
            LAB.client()
                    .pods()
                    .inNamespace(pods.namespace())
                    .resource(new PodBuilder()
                            .withNewMetadata()
                            .withName("large-" + i)
                            .addToAnnotations("example.com/large", ANNOTATION)
                            .endMetadata()
                            .withSpec(spec)
                            .build())
                    .create();
        }

        LAB.kubectl("delete", "pods", "-n", Stack.NAMESPACE, "-l", "app=numaresources-operator");
        Schedulers.configure(LAB, "{\"extenderResources\": {\"limits\": {\"memory\": \"192Mi\"}}}");
        pods.place("ours", "4", on("node-0"));

        assertThat(new SchedulerUser(LAB).condition("Degraded").getStatus()).isEqualTo("False");
        assertThat(Stack.pods(LAB, Stack.NAMESPACE, "app in (numaresources-operator, secondary-scheduler)"))
                .flatMap(pod -> pod.getStatus().getContainerStatuses())
                .allMatch(container -> container.getRestartCount() == 0);
    }
}
