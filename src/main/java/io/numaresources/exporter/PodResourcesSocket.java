package io.numaresources.exporter;

import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.UnknownFieldSet;
import io.grpc.CallOptions;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.netty.NettyChannelBuilder;
import io.grpc.stub.ClientCalls;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioDomainSocketChannel;
import io.numaresources.topology.ExporterProblem.Kind;
import java.io.IOException;
import java.io.InputStream;
import java.net.UnixDomainSocketAddress;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;

/** Calls the kubelet's pod-resources gRPC service. */
final class PodResourcesSocket {
    private static final Duration DEADLINE = Duration.ofSeconds(3);
    private static final int MOST_BYTES = 16 << 20;

    /** All clients of a kubelet share a hundred calls a second. */
    private static final int TRIES_WHEN_THROTTLED = 20;

    private static final Duration THROTTLED_PAUSE = Duration.ofMillis(25);

    private static final MethodDescriptor.Marshaller<UnknownFieldSet> MESSAGES = new MethodDescriptor.Marshaller<>() {
        @Override
        public InputStream stream(UnknownFieldSet message) {
            return message.toByteString().newInput();
        }

        @Override
        public UnknownFieldSet parse(InputStream stream) {
            try {
                return UnknownFieldSet.parseFrom(stream);
            } catch (IOException e) {
                throw Status.INTERNAL.withCause(e).asRuntimeException();
            }
        }
    };

    private final Path socket;
    private final ManagedChannel channel;

    PodResourcesSocket(Path socket) {
        this.socket = socket;
        channel = NettyChannelBuilder.forAddress(
                        UnixDomainSocketAddress.of(socket), InsecureChannelCredentials.create())
                .channelType(NioDomainSocketChannel.class, UnixDomainSocketAddress.class)
                .eventLoopGroup(new MultiThreadIoEventLoopGroup(1, NioIoHandler.newFactory()))
                .overrideAuthority("localhost")
                .maxInboundMessageSize(MOST_BYTES)
                .directExecutor()
                .disableRetry()
                .build();
    }

    /** A kubelet makes a new socket when it starts. */
    Instant kubeletStarted() throws Unreadable {
        try {
            return Files.getLastModifiedTime(socket).toInstant();
        } catch (AccessDeniedException e) {
            throw forbidden(e);
        } catch (IOException e) {
            throw unreachable(e);
        }
    }

    PodResources.Allocatable allocatable() throws Unreadable, InterruptedException {
        try {
            return PodResources.allocatable(call("GetAllocatableResources"));
        } catch (InvalidProtocolBufferException e) {
            throw unreachable(e);
        }
    }

    PodResources list() throws Unreadable, InterruptedException {
        try {
            return PodResources.list(call("List"));
        } catch (InvalidProtocolBufferException e) {
            throw unreachable(e);
        }
    }

    private UnknownFieldSet call(String name) throws Unreadable, InterruptedException {
        var method = MethodDescriptor.newBuilder(MESSAGES, MESSAGES)
                .setType(MethodDescriptor.MethodType.UNARY)
                .setFullMethodName("v1.PodResourcesLister/" + name)
                .build();
        for (int tries = 1; ; tries++) {
            try {
                return ClientCalls.blockingUnaryCall(
                        channel,
                        method,
                        CallOptions.DEFAULT.withDeadlineAfter(DEADLINE),
                        UnknownFieldSet.getDefaultInstance());
            } catch (StatusRuntimeException e) {
                if (e.getStatus().getCode() != Status.Code.RESOURCE_EXHAUSTED || tries == TRIES_WHEN_THROTTLED) {
                    // Otherwise gRPC would wait up to two minutes before it tried a restarted kubelet.
                    channel.resetConnectBackoff();
                    throw String.valueOf(e.getCause()).contains("Permission denied") ? forbidden(e) : unreachable(e);
                }
                Thread.sleep(THROTTLED_PAUSE);
            }
        }
    }

    private static Unreadable forbidden(Exception cause) {
        return new Unreadable(
                Kind.SocketForbidden,
                "the exporter is denied the kubelet's pod-resources socket; make root its owner and, under SELinux,"
                        + " restore its label with restorecon -R on the kubelet's pod-resources directory",
                cause);
    }

    private static Unreadable unreachable(Exception cause) {
        return new Unreadable(
                Kind.KubeletUnreachable,
                "the kubelet does not answer on its pod-resources socket; start it, or set the node group's"
                        + " kubelet root directory if that is not /var/lib/kubelet",
                cause);
    }
}
