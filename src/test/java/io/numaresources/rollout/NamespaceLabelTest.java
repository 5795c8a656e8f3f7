package io.numaresources.rollout;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.numaresources.api.Platform;
import io.numaresources.rollout.status.NamespaceLabelCondition;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class NamespaceLabelTest {
    private final World world = new World();

    @Test
    void aServerWithoutPoliciesIsToldOfKyverno() {
        world.settle();

        assertThat(world.condition(NamespaceLabelCondition.TYPE)).isEqualTo("False/KyvernoPolicyNeeded");
        assertThat(policies()).isEmpty();
    }

    @Test
    void thePolicyExistsOnlyWhileASchedulerThatHasWorkedIsMeantToRun() {
        Set<String> apis = new HashSet<>(world.platform.apis());
        apis.add("admissionregistration.k8s.io/v1/mutatingadmissionpolicies");
        world.platform = new Platform(world.platform.gitVersion(), apis, List.of(443));

        world.spec("imageSpec: example.com/missing:1").settle();
        assertThat(world.condition(NamespaceLabelCondition.TYPE)).isEqualTo("False/NoScheduler");
        assertThat(policies()).isEmpty();

        world.spec("schedulerName: example.com/numa").settle();
        assertThat(world.condition(NamespaceLabelCondition.TYPE)).isEqualTo("True/MutatingAdmissionPolicy");
        assertThat(policies())
                .hasSize(2)
                .first()
                .asString()
                .contains("value: 'example.com/numa'", "[kube-system, numa]");

        world.spec("schedulerName: other, imageSpec: example.com/missing:1").settle();
        assertThat(policies()).first().asString().contains("value: 'example.com/numa'");

        world.spec("schedulerName: example.com/numa, replicas: 0").settle();
        assertThat(world.condition(NamespaceLabelCondition.TYPE)).isEqualTo("False/NoScheduler");
        assertThat(policies()).isEmpty();
    }

    private List<GenericKubernetesResource> policies() {
        return world.all(GenericKubernetesResource.class);
    }
}
