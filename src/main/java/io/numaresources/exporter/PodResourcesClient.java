package io.numaresources.exporter;

import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.netty.NettyChannelBuilder;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioDomainSocketChannel;
import io.numaresources.exporter.podresources.PodResourcesListerGrpc;
import io.numaresources.exporter.podresources.PodResourcesListerGrpc.PodResourcesListerBlockingStub;
import io.numaresources.exporter.podresources.Request;
import io.numaresources.model.report.ExporterProblem.Kind;
import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/** The client of the kubelet's pod-resources gRPC service, on its Unix socket. */
final class PodResourcesClient implements AutoCloseable {
    static final int MOST_BYTES = 16 << 20;

    /** All clients of a kubelet share a hundred calls a second, and it throttles the rest. */
    private static final int TRIES_WHEN_THROTTLED = 10;

    private static final Duration THROTTLED_PAUSE = Duration.ofMillis(15);

    private final Path socket;
    private final Duration deadline;
    private final EventLoopGroup loop = new MultiThreadIoEventLoopGroup(1, NioIoHandler.newFactory());
    private ManagedChannel channel;

    PodResourcesClient(Path socket, Duration deadline) {
        this.deadline = deadline;
        this.socket = socket;
        channel = open();
    }

    private ManagedChannel open() {
        return NettyChannelBuilder.forAddress(UnixDomainSocketAddress.of(socket), InsecureChannelCredentials.create())
                .channelType(NioDomainSocketChannel.class, UnixDomainSocketAddress.class)
                .withOption(ChannelOption.SO_KEEPALIVE, null)
                .eventLoopGroup(loop)
                .directExecutor()
                .overrideAuthority("localhost")
                .maxInboundMessageSize(MOST_BYTES)
                .build();
    }

    /** A kubelet makes a new socket when it starts. */
    Instant kubeletStarted() throws UnreadableSourceException {
        try {
            return Files.getLastModifiedTime(socket).toInstant();
        } catch (AccessDeniedException e) {
            throw forbidden(e);
        } catch (IOException e) {
            throw unreachable(e);
        }
    }

    PodResources.Allocatable allocatable() throws UnreadableSourceException, InterruptedException {
        return PodResources.allocatable(call(stub -> stub.getAllocatableResources(Request.getDefaultInstance())));
    }

    PodResources list() throws UnreadableSourceException, InterruptedException {
        return PodResources.of(call(stub -> stub.list(Request.getDefaultInstance())));
    }

    private <T> T call(Function<PodResourcesListerBlockingStub, T> method)
            throws UnreadableSourceException, InterruptedException {
        for (int tries = 1; ; tries++) {
            try {
                return method.apply(
                        PodResourcesListerGrpc.newBlockingStub(channel).withDeadlineAfter(deadline));
            } catch (StatusRuntimeException e) {
                if (Thread.interrupted()) {
                    throw new InterruptedException();
                }
                Status.Code code = e.getStatus().getCode();
                if (code == Status.Code.RESOURCE_EXHAUSTED && tries < TRIES_WHEN_THROTTLED) {
                    Thread.sleep(THROTTLED_PAUSE.multipliedBy(tries));
                    continue;
                }
                // A new channel has no back-off, and so finds a restarted kubelet at once.
                channel.shutdownNow();
                channel = open();
                if (code != Status.Code.UNAVAILABLE || tries > 1) {
                    throw failed(e);
                }
            }
        }
    }

    private static UnreadableSourceException failed(StatusRuntimeException failure) {
        return switch (failure.getStatus().getCode()) {
            case UNAVAILABLE, DEADLINE_EXCEEDED ->
                String.valueOf(failure.getCause()).contains("Permission denied")
                        ? forbidden(failure)
                        : unreachable(failure);
            default ->
                new UnreadableSourceException(
                        Kind.KubeletUnreachable,
                        "the kubelet's pod-resources service answers " + failure.getMessage()
                                + "; see the kubelet's log, and look for other clients that call it too often",
                        failure);
        };
    }

    @Override
    public void close() {
        channel.shutdownNow();
        var _ = loop.shutdownGracefully(0, 1, TimeUnit.SECONDS);
    }

    private static UnreadableSourceException forbidden(Exception cause) {
        return new UnreadableSourceException(
                Kind.SocketForbidden,
                "the exporter is denied the kubelet's pod-resources socket; make root its owner and, under SELinux,"
                        + " restore its label with restorecon -R on the kubelet's pod-resources directory",
                cause);
    }

    private static UnreadableSourceException unreachable(Exception cause) {
        return new UnreadableSourceException(
                Kind.KubeletUnreachable,
                "the kubelet does not answer on its pod-resources socket; start it, or set the node group's"
                        + " kubelet root directory if that is not /var/lib/kubelet",
                cause);
    }
}
