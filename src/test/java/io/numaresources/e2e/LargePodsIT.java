package io.numaresources.e2e;

import static io.numaresources.e2e.Workloads.on;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.numaresources.scheduling.PodShapes;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Pods of another scheduler whose annotations together would fill the extender's heap. */
class LargePodsIT {
    private static final Lab LAB = Lab.get();
    private static final String NAMESPACE = "large-pods";
    private static final int COUNT = 500;
    private static final String ANNOTATION = "x".repeat(250 << 10);

    @RegisterExtension
    final Workloads pods = new Workloads();

    @AfterAll
    static void restore() {
        LAB.kubectl("delete", "namespace", NAMESPACE, "--ignore-not-found", "--wait=false");
        Schedulers.configure(LAB, "{\"extenderResources\": null}");
    }

    @Test
    void theOperatorAndAnExtenderWithASmallLimitStartBesideThem() {
        Stack.install(LAB);
        LAB.kubectl("create", "namespace", NAMESPACE);
        LAB.await(
                "its account",
                () -> LAB.client()
                                .serviceAccounts()
                                .inNamespace(NAMESPACE)
                                .withName("default")
                                .get()
                        != null);
        for (int i = 0; i < COUNT; i++) {
            PodSpec spec = PodShapes.spec("10m burstable");
            spec.setSchedulerName("another-scheduler");
            LAB.client()
                    .pods()
                    .inNamespace(NAMESPACE)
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
        Schedulers.configure(LAB, "{\"extenderResources\": {\"limits\": {\"memory\": \"256Mi\"}}}");
        pods.place("ours", "4", on("node-0"));

        assertThat(new SchedulerUser(LAB).condition("Degraded").getStatus()).isEqualTo("False");
        assertThat(Stack.pods(LAB, Stack.NAMESPACE, "app in (numaresources-operator, secondary-scheduler)"))
                .flatMap(pod -> pod.getStatus().getContainerStatuses())
                .allMatch(container -> container.getRestartCount() == 0);
    }
}
