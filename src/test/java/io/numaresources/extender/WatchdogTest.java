package io.numaresources.extender;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.when;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.numaresources.k8s.NodeSummary;
import io.numaresources.scheduling.NodeEvaluator;
import io.numaresources.scheduling.TestNode;
import io.numaresources.scheduling.cache.SchedulerCache;
import io.numaresources.scheduling.requeue.UnschedulablePods;
import java.time.Duration;
import java.time.InstantSource;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class WatchdogTest {
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    private final Watchdog watchdog = new Watchdog();
    private final SchedulerCache cache = new SchedulerCache("numaresources");

    @Test
    void aCacheLockThatIsNotReleasedEndsReadinessAndThenLiveness() throws InterruptedException {
        Thread requeuer = Thread.ofPlatform().daemon().unstarted(this::requeue);
        whileTheCacheIsLocked(() -> {
            requeuer.start();
            await().atMost(PATIENCE).until(() -> requeuer.getState() == Thread.State.BLOCKED);
            tick(Watchdog.TICKS_UNTIL_UNREADY);
            assertThat(watchdog.isReady()).isFalse();
            assertThat(watchdog.isLive()).isTrue();
            tick(Watchdog.TICKS_UNTIL_DEAD - Watchdog.TICKS_UNTIL_UNREADY);
            assertThat(watchdog.isLive()).isFalse();
        });

        await().atMost(PATIENCE).until(watchdog::isReady);
        requeuer.interrupt();
        requeuer.join();
    }

    @Test
    void aStuckExtenderStopsItsSchedulerAndExits() {
        var stopped = new CountDownLatch(1);
        var exited = new CountDownLatch(1);
        var shutdown = new LeaderShutdown(stopped::countDown, exited::countDown);
        tick(Watchdog.TICKS_UNTIL_DEAD);

        watchdog.start(() -> shutdown.because("it is stuck"));

        await().atMost(PATIENCE).until(() -> stopped.getCount() == 0);
        assertThat(shutdown.hasBegun()).isTrue();
        await().atMost(PATIENCE).until(() -> exited.getCount() == 0);
    }

    /** The cache asks for a node's name under its lock. */
    private void whileTheCacheIsLocked(Runnable action) {
        NodeSummary node = mock(NodeSummary.class);
        when(node.name())
                .thenAnswer(_ -> {
                    action.run();
                    return "node";
                })
                .thenReturn("node");
        cache.putNode(node);
    }

    private void tick(int times) {
        IntStream.range(0, times).forEach(_ -> watchdog.tick());
    }

    private void requeue() {
        var waiting = new UnschedulablePods(cache, new NodeEvaluator(cache, TestNode.SETTINGS));
        try {
            new PodRequeuer(
                            mock(KubernetesClient.class),
                            cache,
                            waiting,
                            TestNode.SETTINGS,
                            () -> false,
                            InstantSource.system(),
                            new SimpleMeterRegistry())
                    .run(watchdog::progress);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }
}
