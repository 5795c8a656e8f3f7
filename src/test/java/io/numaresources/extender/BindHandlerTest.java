package io.numaresources.extender;

import static io.numaresources.scheduling.TestPods.START;
import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.ArgumentMatchers.contains;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.verifyNoInteractions;
import static org.mockito.Mockito.when;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.scheduling.Machines;
import io.numaresources.scheduling.NodeEvaluator;
import io.numaresources.scheduling.TestNode;
import io.numaresources.scheduling.TestPods;
import io.numaresources.scheduling.cache.SchedulerCache;
import io.numaresources.scheduling.planning.PlanningIndex;
import io.numaresources.scheduling.preemption.ClusterActions;
import java.time.InstantSource;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Failures at the edge of a bind. The node has room for one more pod of ten CPUs. */
class BindHandlerTest {
    private final KubernetesClient client = mock(KubernetesClient.class);
    private final SchedulerCache cache = new SchedulerCache(TestPods.NAMESPACE);
    private boolean leading = true;
    private final BindHandler binder = new BindHandler(
            client,
            cache,
            new NodeEvaluator(cache, TestNode.SETTINGS),
            Planning.over(
                            cache,
                            new NodeEvaluator(cache, TestNode.SETTINGS),
                            new PlanningIndex(),
                            mock(ClusterActions.class),
                            TestNode.SETTINGS)
                    .gangs(),
            () -> leading,
            _ -> {},
            InstantSource.fixed(START),
            new SimpleMeterRegistry());

    @BeforeEach
    void fillOneZone() {
        new TestNode(cache, "n", Machines.DEFAULT).run("resident", "10");
    }

    @ParameterizedTest
    @CsvSource({"403, true", "429, true", "409, false", "500, false", "504, false", "-1, false"})
    void roomIsGivenBackOnlyWhenTheBindIsKnownToHaveFailed(int status, boolean givenBack) throws Exception {
        when(client.raw(contains("/first/"), any(), any()))
                .thenThrow(new KubernetesClientException("failed", status, null));

        assertThat(bind("first")).contains("failed");
        assertThat(bind("second").isEmpty()).isEqualTo(givenBack);
    }

    @Test
    void aRetryThatFailsKeepsTheRoomOfAnEarlierBindThatMayStillSucceed() throws Exception {
        when(client.raw(contains("/first/"), any(), any()))
                .thenThrow(new KubernetesClientException("timed out", 504, null))
                .thenThrow(new KubernetesClientException("throttled", 429, null));

        assertThat(bind("first")).contains("timed out");
        assertThat(bind("first")).contains("throttled");
        assertThat(bind("second")).contains("needs 10 CPUs");
    }

    @Test
    void aPodWhoseBindMayStillSucceedReservesNoOtherNode() throws Exception {
        new TestNode(cache, "empty", Machines.DEFAULT);
        when(client.raw(any(), any(), any())).thenThrow(new KubernetesClientException("failed", 500, null));
        var evaluator = new NodeEvaluator(cache, TestNode.SETTINGS);
        PodInfo pod = TestPods.pending("first", "10");
        List<String> both = List.of("n", "empty");
        assertThat(evaluator.candidates(pod, both, false, START)).isEqualTo(both);

        bind("first");

        assertThat(evaluator.candidates(pod, both, false, START)).containsExactly("n");
        assertThat(binder.bind(new ExtenderApi.Bind(TestPods.NAMESPACE, "first", "first", "empty"))
                        .error())
                .contains("an earlier bind to n");
        cache.expire(START.plusSeconds(91));
        assertThat(evaluator.candidates(pod, both, false, START.plusSeconds(91)))
                .isEqualTo(both);
    }

    @Test
    void aSchedulerThatHasLostItsLeaseBindsNothing() throws InterruptedException {
        leading = false;

        assertThat(bind("first")).contains("does not hold the lease");
        verifyNoInteractions(client);
    }

    private String bind(String pod) throws InterruptedException {
        cache.putPod(TestPods.pending(pod, "10"));
        return binder.bind(new ExtenderApi.Bind(TestPods.NAMESPACE, pod, pod, "n"))
                .error();
    }
}
