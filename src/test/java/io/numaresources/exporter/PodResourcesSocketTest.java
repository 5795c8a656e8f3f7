package io.numaresources.exporter;

import static io.numaresources.standin.StandInKubelet.device;
import static io.numaresources.standin.StandInKubelet.field;
import static io.numaresources.standin.StandInKubelet.memory;
import static io.numaresources.standin.StandInKubelet.number;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import io.numaresources.standin.StandInKubelet;
import io.numaresources.topology.CpuSet;
import io.numaresources.topology.Devices;
import io.numaresources.topology.Holding;
import io.numaresources.topology.Holding.MemoryBlock;
import io.numaresources.topology.PodName;
import io.numaresources.topology.ZoneSet;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Our gRPC client against grpc-java's server. */
class PodResourcesSocketTest {
    private static final String GPU = "example.com/gpu";

    @TempDir
    Path root;

    private StandInKubelet kubelet;
    private PodResourcesSocket socket;

    @BeforeEach
    void start() throws IOException {
        kubelet = new StandInKubelet(root.resolve("kubelet.sock"));
        socket = new PodResourcesSocket(root.resolve("kubelet.sock"), Duration.ofMinutes(1));
    }

    @AfterEach
    void stop() {
        socket.close();
        kubelet.close();
    }

    @Test
    void cpusMemoryAndDevicesAreReadAndUnknownFieldsPassedOver() throws Exception {
        kubelet.offer(List.of(device(1, GPU, "both", 0), device(1, GPU, "both", 1), device(1, GPU, "none", -1)));
        ByteString packedCpus = field(3, ByteString.copyFrom(new byte[] {4, (byte) 0x80, 1}));
        kubelet.list(
                "team",
                "pod",
                List.of(
                        packedCpus,
                        number(3, 7),
                        memory(4, 1L << 40, 1),
                        number(99, 1),
                        device(2, GPU, "both", 0),
                        device(2, GPU, "none", -1),
                        device(2, GPU, "unhealthy", 0)));

        assertThat(socket.list().holdings(socket.allocatable()))
                .isEqualTo(Map.of(
                        new PodName("team", "pod"),
                        new Holding(
                                CpuSet.of(4, 7, 128),
                                List.of(new MemoryBlock("memory", 1L << 40, ZoneSet.of(1))),
                                List.of(new Devices(GPU, ZoneSet.NONE, 1), new Devices(GPU, ZoneSet.of(0, 1), 1)))));
    }

    @Test
    void anEmptyAnswerIsNoFailure() throws Exception {
        assertThat(socket.list().pods()).isEmpty();
    }

    @Test
    void answersOfManyFramesGoOnArrivingPastTheFirstWindow() throws Exception {
        kubelet.list("team", "large", List.of(field(99, ByteString.copyFrom(new byte[UnaryGrpc.MOST_BYTES / 3]))));

        for (int call = 0; call < 5; call++) {
            assertThat(socket.list().pods()).hasSize(1);
        }
        assertThat(kubelet.listings()).isEqualTo(5);
    }

    @Test
    void anAnswerPastTheLimitIsRefused() {
        kubelet.list("team", "huge", List.of(field(99, ByteString.copyFrom(new byte[UnaryGrpc.MOST_BYTES]))));

        assertThatThrownBy(socket::list).isInstanceOf(Unreadable.class);
    }

    @Test
    void aThrottledCallIsMadeAgainButNotWithoutEnd() throws Exception {
        kubelet.list("team", "pod", List.of());

        kubelet.throttle(3);
        assertThat(socket.list().pods()).hasSize(1);

        kubelet.throttle(1_000);
        assertThatThrownBy(socket::list).hasMessageContaining("does not answer");
    }

    @Test
    void aRestartedKubeletAnswersTheVeryNextCall() throws Exception {
        socket.list();
        kubelet.close();
        kubelet.list("team", "pod", List.of());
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
                var connection = new UnaryGrpc(silent)) {
            assertThatThrownBy(() -> connection.call("/any", Duration.ofMillis(50)))
                    .isInstanceOf(SocketTimeoutException.class);
        }
    }
}
