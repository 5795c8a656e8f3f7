package io.numaresources.kubelet.pod;

import static io.numaresources.kubelet.NodeStateBuilder.GI;
import static io.numaresources.kubelet.NodeStateBuilder.GPU;
import static io.numaresources.kubelet.NodeStateBuilder.node;
import static io.numaresources.kubelet.PodDemands.manifest;
import static io.numaresources.kubelet.PodDemands.pod;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabric8.kubernetes.api.model.Quantity;
import io.numaresources.k8s.Quantities;
import io.numaresources.model.machine.Machine;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PodDemandTest {

    @Test
    void initContainersRunBesideEarlierSidecarsOnly() {
        assertThat(pod("sidecar cpu=2", "init cpu=6", "cpu=1").requests()).containsEntry("cpu", 8000L);
        assertThat(pod("init cpu=6", "sidecar cpu=2", "cpu=1").requests()).containsEntry("cpu", 6000L);
    }

    @Test
    void overheadCountsForTheNodeButIsNotAligned() {
        PodDemand pod = manifest(
                "spec: {overhead: {cpu: 250m}, containers: [{name: a, resources: {limits: {cpu: 2, memory: 1Gi}}}]}");

        assertThat(pod.requests()).isEqualTo(Map.of("cpu", 2250L, "memory", GI, "pods", 1L));
        assertThat(pod.whole().exclusiveCpus()).isEqualTo(2);
    }

    @Test
    void oneContainerWithoutLimitsDemotesThePod() {
        PodDemand pod = manifest("""
                spec:
                  initContainers: [{name: i}]
                  containers: [{name: a, resources: {limits: {cpu: 2, memory: 1Gi}}}]
                """);

        assertThat(pod.guaranteed()).isFalse();
        assertThat(pod.needsAlignment()).isFalse();
        assertThat(pod.holdsOn(node().machine())).isFalse();
    }

    @Test
    void holdsSomethingOnlyWhereAManagerServesIt() {
        Machine unmanaged = node().managers(false, false).machine();

        assertThat(pod("cpu=2 " + GPU + "=1").holdsOn(unmanaged)).isFalse();
        assertThat(pod("cpu=2 " + GPU + "=1")
                        .holdsOn(node().managers(false, false).gpus(1).machine()))
                .isTrue();
        assertThat(pod("cpu=500m").holdsOn(node().managers(true, false).machine()))
                .isFalse();
        assertThat(pod("cpu=500m").holdsOn(node().machine())).isTrue();
    }

    @Test
    void isEqualHoweverThePodIsWrittenAndWhateverItsName() {
        PodDemand written = manifest("""
                metadata: {name: x, uid: y}
                spec:
                  containers:
                  - {name: c0, resources: {limits: {cpu: 2000m, memory: 1024Mi}, requests: {cpu: "2"}}}
                status: {containerStatuses: [{name: c0, allocatedResources: {cpu: 2, memory: 1Gi}}]}
                """);

        assertThat(written).isEqualTo(pod("cpu=2")).hasSameHashCodeAs(pod("cpu=2"));
    }

    @ParameterizedTest
    @CsvSource({
        "cpu, 1.5, 1500, 1500m",
        "cpu, 100u, 1, 1m",
        "cpu, 2e0, 2000, 2",
        "memory, 1.5Gi, 1610612736, 1536Mi",
        "memory, 1M, 1000000, 1000000",
        "memory, 129E6, 129000000, 129000000",
        "memory, 8Ei, 8796093022208000, 8000Ti",
        "example.com/gpu, 1Ki, 1024, 1024"
    })
    void readsAndWritesQuantities(String resource, String text, long amount, String formatted) {
        assertThat(Quantities.amount(resource, new Quantity(text))).isEqualTo(amount);
        assertThat(Quantities.format(resource, amount)).isEqualTo(formatted);
    }

    @ParameterizedTest
    @ValueSource(strings = {"lots", "-1", "4GB", "1e"})
    void namesAMalformedQuantity(String text) {
        assertThatThrownBy(() -> Quantities.amounts(Map.of("memory", new Quantity(text, ""))))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageStartingWith("memory: \"" + text + "\" is not a quantity");
    }
}
