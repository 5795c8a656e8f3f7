package io.numaresources.extender;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.ArgumentMatchers.anyString;
import static org.mockito.Mockito.RETURNS_SELF;
import static org.mockito.Mockito.doAnswer;
import static org.mockito.Mockito.doReturn;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.when;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.MixedOperation;
import io.fabric8.kubernetes.client.dsl.PodResource;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.numaresources.api.ExtenderSettings;
import io.numaresources.health.nodes.ModelNode;
import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.runtime.client.CacheInformers;
import io.numaresources.scheduling.Machines;
import io.numaresources.scheduling.PodShapes;
import io.numaresources.scheduling.TestNode;
import io.numaresources.scheduling.TestPods;
import io.numaresources.scheduling.planning.PlanningIndex;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The requeuer's own thread, beside the filter and the informers. The node has 6 CPUs free in each zone. */
class PodRequeuerTest {
    private final CacheInformers informers = new CacheInformers(TestPods.NAMESPACE);
    private final TestNode node = new TestNode(informers.cache(), "n", Machines.DEFAULT);
    private final PodInfo inTheWay = node.run("first", "10");
    private final Queue<JsonNode> patches = new ConcurrentLinkedQueue<>();
    private final AtomicInteger failuresLeft = new AtomicInteger();
    private final AtomicInteger steps = new AtomicInteger();
    private Thread thread;

    @AfterEach
    void stop() throws InterruptedException {
        thread.interrupt();
        thread.join();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aPodIsRequeuedOnceWhenItsRoomAppears(boolean byAnnotation) throws InterruptedException {
        turnAwayAPod(byAnnotation);
        awaitSteps();
        assertThat(patches).isEmpty();

        makeRoom();
        await().atMost(Duration.ofMinutes(1)).until(() -> !patches.isEmpty());
        awaitSteps();

        assertThat(patches).singleElement().satisfies(patch -> {
            assertThat(patch.at("/metadata/uid").asText()).isEqualTo("uid-waits");
            assertThat(patch.at("/status/conditions/0/type").asText()).isEqualTo("numaresources.io/RetryRequested");
            assertThat(patch.at("/metadata/annotations").has("numaresources.io/RetryRequested"))
                    .isEqualTo(byAnnotation);
        });
    }

    @Test
    void aPatchThatFailsIsSentAgain() throws InterruptedException {
        turnAwayAPod(false);
        failuresLeft.set(1);

        makeRoom();

        await().atMost(Duration.ofMinutes(1)).until(() -> patches.size() == 1);
        assertThat(failuresLeft).hasValue(0);
    }

    private void turnAwayAPod(boolean byAnnotation) throws InterruptedException {
        node.run("second", "10");
        var settings = new ExtenderSettings(
                PodShapes.SCHEDULER,
                "lease",
                ExtenderSettings.Strategy.LeastAllocated,
                Map.of(),
                List.of(),
                false,
                ExtenderSettings.Preemption.EXTENDER,
                byAnnotation,
                false);
        KubernetesClient client = recordingPatches();
        InstantSource clock = InstantSource.fixed(TestPods.START);
        var metrics = new SimpleMeterRegistry();
        ExtenderHandlers verbs = ExtenderHandlers.over(
                informers, new PlanningIndex(), settings, client, () -> true, () -> true, clock, metrics);
        var requeuer =
                new PodRequeuer(client, informers.cache(), verbs.waiting(), settings, () -> false, clock, metrics);
        thread = Thread.ofPlatform().start(() -> {
            try {
                requeuer.run(steps::incrementAndGet);
            } catch (InterruptedException _) {
                Thread.currentThread().interrupt();
            }
        });
        Pod pod = ModelNode.pod("waits", "8", null, "Pending");
        informers.cache().putPod(informers.cache().facts(pod));
        assertThat(verbs.filter()
                        .filter(new ExtenderApi.Candidates(pod, List.of("n")))
                        .nodes())
                .isEmpty();
    }

    private void makeRoom() {
        node.delete(inTheWay);
        node.report();
    }

    /** Proves that the requeuer is alive, and has looked since. */
    private void awaitSteps() {
        int enough = steps.get() + 2;
        await().atMost(Duration.ofMinutes(1)).until(() -> steps.get() >= enough);
    }

    private KubernetesClient recordingPatches() {
        var json = new KubernetesSerialization();
        PodResource pod = mock(PodResource.class, RETURNS_SELF);
        doAnswer(call -> {
                    if (failuresLeft.getAndUpdate(left -> Math.max(0, left - 1)) > 0) {
                        throw new KubernetesClientException("throttled", 429, null);
                    }
                    patches.add(json.unmarshal(call.<String>getArgument(1), JsonNode.class));
                    return null;
                })
                .when(pod)
                .patch(any(PatchContext.class), anyString());
        MixedOperation<?, ?, ?> pods = mock(MixedOperation.class);
        doReturn(pods).when(pods).inNamespace(TestPods.NAMESPACE);
        doReturn(pod).when(pods).withName("waits");
        KubernetesClient client = mock(KubernetesClient.class);
        doReturn(pods).when(client).pods();
        when(client.getKubernetesSerialization()).thenReturn(json);
        return client;
    }
}
