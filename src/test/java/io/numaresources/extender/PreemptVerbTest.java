package io.numaresources.extender;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.Mockito.RETURNS_MOCKS;
import static org.mockito.Mockito.mock;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.numaresources.api.ExtenderSettings;
import io.numaresources.health.nodes.ModelNode;
import io.numaresources.runtime.client.CacheInformers;
import io.numaresources.runtime.client.ClientMapper;
import io.numaresources.scheduling.Machines;
import io.numaresources.scheduling.PodShapes;
import io.numaresources.scheduling.TestNode;
import io.numaresources.scheduling.TestPods;
import io.numaresources.scheduling.planning.PlanningIndex;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The exchange with a kube-scheduler of 1.38, which asks the extender for the victims on a node that only it rejected. */
class PreemptVerbTest {
    @Test
    void anEmptyListOfVictimsIsFilledIn() throws Exception {
        var informers = new CacheInformers(TestPods.NAMESPACE);
        var node = new TestNode(informers.cache(), "n", Machines.DEFAULT);
        node.run("twelve", "12");
        node.show(TestPods.withPriority(9, node.run("ten", "10")));
        var settings = new ExtenderSettings(
                PodShapes.SCHEDULER,
                "lease",
                ExtenderSettings.Strategy.LeastAllocated,
                Map.of(),
                List.of(),
                false,
                ExtenderSettings.Preemption.KUBE_SCHEDULER,
                false,
                false);
        ExtenderHandlers verbs = ExtenderHandlers.over(
                informers,
                new PlanningIndex(),
                settings,
                mock(KubernetesClient.class, RETURNS_MOCKS),
                () -> true,
                () -> true,
                InstantSource.fixed(TestPods.START),
                new SimpleMeterRegistry());
        Pod pod = ModelNode.pod("p", "8", null, "Pending");
        pod.getSpec().setPriority(5);
        informers.cache().putPod(informers.cache().facts(pod));
        ObjectMapper json = ClientMapper.forPlacement().mapper();

        assertThat(verbs.filter()
                        .filter(new ExtenderApi.Candidates(pod, List.of("n")))
                        .resolvable())
                .containsOnlyKeys("n");
        String request = """
            {"Pod": %s, "NodeNameToVictims": null, "NodeNameToMetaVictims": {"n": {"Pods": null, "NumPDBViolations": 0}}}""".formatted(json.writeValueAsString(pod));

        assertThat(json.writeValueAsString(
                        verbs.preempt().preempt(json.readValue(request, ExtenderApi.Preemption.class))))
                .isEqualTo(
                        "{\"NodeNameToMetaVictims\":{\"n\":{\"Pods\":[{\"UID\":\"twelve\"}],\"NumPDBViolations\":0}}}");
    }
}
