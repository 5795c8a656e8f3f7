package io.numaresources.extender;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.RETURNS_MOCKS;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.when;

import io.fabric8.kubernetes.api.model.Binding;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.numaresources.health.nodes.ModelNode;
import io.numaresources.runtime.client.CacheInformers;
import io.numaresources.scheduling.Machines;
import io.numaresources.scheduling.TestNode;
import io.numaresources.scheduling.TestPods;
import io.numaresources.scheduling.cache.SchedulerCache;
import io.numaresources.scheduling.planning.PlanningIndex;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;

/** Filter, bind and the informers at once, on nodes that each have room for eight pods of four CPUs. */
class ConcurrentVerbsTest {
    private static final int THREADS = 8;
    private static final int PODS_PER_NODE = 8;
    private static final List<String> NODES = List.of("a", "b", "c");

    private final CacheInformers informers = new CacheInformers(TestPods.NAMESPACE);
    private final SchedulerCache cache = informers.cache();
    private final KubernetesClient client = mock(KubernetesClient.class, RETURNS_MOCKS);
    private final Queue<String> boundTo = new ConcurrentLinkedQueue<>();
    private volatile boolean synced = true;
    private final ExtenderHandlers verbs = ExtenderHandlers.over(
            informers,
            new PlanningIndex(),
            TestNode.SETTINGS,
            client,
            () -> synced,
            () -> true,
            InstantSource.fixed(TestPods.START),
            new SimpleMeterRegistry());

    @RepeatedTest(5)
    void everyPlaceIsGivenOutExactlyOnce() throws Exception {
        NODES.forEach(node -> new TestNode(cache, node, Machines.DEFAULT));
        when(client.raw(any(), any(), any())).thenAnswer(call -> {
            boundTo.add(call.<Binding>getArgument(2).getTarget().getName());
            return "";
        });
        List<Pod> pods = IntStream.range(0, 60)
                .mapToObj(i -> ModelNode.pod("p" + i, "4", null, "Pending"))
                .toList();
        pods.forEach(pod -> cache.putPod(cache.facts(pod)));

        try (var threads = Executors.newFixedThreadPool(THREADS)) {
            for (Future<?> done :
                    threads.invokeAll(pods.stream().map(this::scheduling).toList())) {
                done.get();
            }
        }

        assertThat(boundTo.stream().collect(Collectors.groupingBy(node -> node, Collectors.counting())))
                .containsOnlyKeys(NODES)
                .allSatisfy((_, count) -> assertThat(count).isEqualTo(PODS_PER_NODE));
        assertThat(verbs.waiting().countByReason().values()).containsExactly(pods.size() - boundTo.size());
    }

    /** As kube-scheduler would, until the pod is bound or fits nowhere. A report arrives before each bind. */
    private Callable<Void> scheduling(Pod pod) {
        return () -> {
            while (true) {
                List<String> passed = verbs.filter()
                        .filter(new ExtenderApi.Candidates(pod, NODES))
                        .nodes();
                if (passed.isEmpty()) {
                    return null;
                }
                verbs.prioritize().prioritize(new ExtenderApi.Candidates(pod, passed));
                String node = passed.getFirst();
                cache.putTopology(node, cache.reading(node));
                var bind = new ExtenderApi.Bind(
                        TestPods.NAMESPACE,
                        pod.getMetadata().getName(),
                        pod.getMetadata().getUid(),
                        node);
                if (verbs.bind().bind(bind).error().isEmpty()) {
                    return null;
                }
            }
        };
    }

    @Test
    void outOfSyncNoNodePassesAndNoEvictionIsApproved() throws InterruptedException {
        var node = new TestNode(cache, "a", Machines.DEFAULT);
        node.run("victim", "12");
        node.run("other", "12");
        Pod pod = ModelNode.pod("p", "16", null, "Pending");
        pod.getSpec().setPriority(1);
        cache.putPod(cache.facts(pod));
        var preemption = new ExtenderApi.Preemption(
                pod, Map.of("a", new ExtenderApi.Victims(List.of(new ExtenderApi.Victim("victim")), 0)));
        synced = false;

        assertThat(verbs.preempt().preempt(preemption).victims()).isEmpty();
        assertThat(verbs.filter()
                        .filter(new ExtenderApi.Candidates(pod, List.of("a")))
                        .error())
                .isEqualTo(FilterHandler.NOT_SYNCED);

        synced = true;
        assertThat(verbs.preempt().preempt(preemption).victims()).containsOnlyKeys("a");
    }
}
