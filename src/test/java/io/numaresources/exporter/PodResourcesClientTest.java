package io.numaresources.exporter;

import static io.numaresources.exporter.FakePodResources.device;
import static io.numaresources.exporter.FakePodResources.memory;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.grpc.Status;
import io.numaresources.exporter.podresources.AllocatableResponse;
import io.numaresources.exporter.podresources.ContainerEntry;
import io.numaresources.k8s.PodName;
import io.numaresources.model.machine.Allocation;
import io.numaresources.model.machine.Allocation.MemoryBlock;
import io.numaresources.model.machine.CpuSet;
import io.numaresources.model.machine.Devices;
import io.numaresources.model.machine.ZoneSet;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The client of the pod-resources service. Real kubelets check its field numbers, in {@code ExporterIT}. */
class PodResourcesClientTest {
    private static final String GPU = "example.com/gpu";
    private static final PodName POD = new PodName("default", "pod");

    @TempDir
    Path root;

    private FakePodResources kubelet;
    private PodResourcesClient socket;

    @BeforeEach
    void start() throws IOException {
        kubelet = new FakePodResources(root.resolve("kubelet.sock"));
        socket = new PodResourcesClient(root.resolve("kubelet.sock"), Duration.ofMinutes(1));
    }

    @AfterEach
    void stop() {
        socket.close();
        kubelet.close();
    }

    @Test
    void cpusMemoryAndHealthyDevicesAreRead() throws Exception {
        kubelet.allocatable = AllocatableResponse.newBuilder()
                .addAllDevices(List.of(device(GPU, "both", 0), device(GPU, "both", 1), device(GPU, "none", -1)))
                .build();
        kubelet.put(
                "pod",
                ContainerEntry.newBuilder()
                        .addAllCpuIds(List.of(4L, 128L, 7L))
                        .addMemory(memory(1L << 40, 1))
                        .addAllDevices(
                                List.of(device(GPU, "both", 0), device(GPU, "none", -1), device(GPU, "unhealthy", 0))));

        assertThat(socket.list().allocations(socket.allocatable()))
                .isEqualTo(Map.of(
                        POD,
                        new Allocation(
                                CpuSet.of(4, 7, 128),
                                List.of(new MemoryBlock("memory", 1L << 40, ZoneSet.of(1))),
                                List.of(new Devices(GPU, ZoneSet.NONE, 1), new Devices(GPU, ZoneSet.of(0, 1), 1)))));
    }

    @Test
    void whatIsPinnedForAWholePodIncludesItsContainers() throws Exception {
        kubelet.put("pod", ContainerEntry.newBuilder().addCpuIds(4).addMemory(memory(1, 0)));
        kubelet.pods.compute(
                "pod",
                (_, pod) -> pod.toBuilder()
                        .addCpuIds(4)
                        .addCpuIds(5)
                        .addMemory(memory(3, 0))
                        .build());

        assertThat(socket.list().allocations(socket.allocatable()).get(POD))
                .isEqualTo(new Allocation(
                        CpuSet.of(4, 5), List.of(new MemoryBlock("memory", 3, ZoneSet.of(0))), List.of()));
    }

    @Test
    void anEmptyAnswerIsNoFailure() throws Exception {
        assertThat(socket.list().pods()).isEmpty();
    }

    @Test
    void anAnswerIsReadUpToTheLimit() throws Exception {
        kubelet.put(
                "pod",
                ContainerEntry.newBuilder().addDevices(device(GPU, "x".repeat(PodResourcesClient.MOST_BYTES / 3), 0)));
        assertThat(socket.list().pods()).hasSize(1);

        kubelet.put(
                "pod",
                ContainerEntry.newBuilder().addDevices(device(GPU, "x".repeat(PodResourcesClient.MOST_BYTES), 0)));
        assertThatThrownBy(socket::list)
                .isInstanceOf(UnreadableSourceException.class)
                .hasMessageContaining("exceeds maximum size");
    }

    @Test
    void aThrottledCallIsMadeAgainButNotWithoutEnd() throws Exception {
        kubelet.put("pod", ContainerEntry.newBuilder());
        kubelet.failures.addAll(Collections.nCopies(3, Status.RESOURCE_EXHAUSTED));
        assertThat(socket.list().pods()).hasSize(1);

        kubelet.failures.addAll(Collections.nCopies(1_000, Status.RESOURCE_EXHAUSTED));
        assertThatThrownBy(socket::list).hasMessageContaining("answers RESOURCE_EXHAUSTED");
    }

    @Test
    void anotherErrorIsQuotedAndNotTakenForSilence() {
        kubelet.failures.add(Status.UNKNOWN.withDescription("it is disabled"));

        assertThatThrownBy(socket::list).hasMessageContaining("answers UNKNOWN: it is disabled");
        assertThat(kubelet.listings).hasValue(1);
    }

    @Test
    void aRestartedKubeletAnswersTheVeryNextCall() throws Exception {
        socket.list();
        kubelet.close();
        kubelet.put("pod", ContainerEntry.newBuilder());
        kubelet.start();
        assertThat(socket.list().pods()).hasSize(1);

        kubelet.close();
        assertThatThrownBy(socket::list).hasMessageContaining("does not answer");
        kubelet.start();
        assertThat(socket.list().pods()).hasSize(1);
    }

    @Test
    void aSilentServerEndsTheCallAtItsDeadline() throws IOException {
        Path silent = root.resolve("silent.sock");
        try (var _ = ServerSocketChannel.open(StandardProtocolFamily.UNIX).bind(UnixDomainSocketAddress.of(silent));
                var client = new PodResourcesClient(silent, Duration.ofMillis(50))) {
            assertThatThrownBy(client::list).hasMessageContaining("does not answer");
        }
    }
}
