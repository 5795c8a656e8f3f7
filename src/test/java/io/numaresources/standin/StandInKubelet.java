package io.numaresources.standin;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnknownFieldSet;
import io.grpc.MethodDescriptor;
import io.grpc.Server;
import io.grpc.ServerServiceDefinition;
import io.grpc.Status;
import io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.ServerCalls;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerDomainSocketChannel;
import java.io.IOException;
import java.io.InputStream;
import java.net.UnixDomainSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** The pod-resources service on grpc-java's server. Like a kubelet, it lists the pods in another order each time. */
public final class StandInKubelet implements AutoCloseable {
    private static final MethodDescriptor.Marshaller<ByteString> BYTES = new MethodDescriptor.Marshaller<>() {
        @Override
        public InputStream stream(ByteString message) {
            return message.newInput();
        }

        @Override
        public ByteString parse(InputStream request) {
            return ByteString.EMPTY;
        }
    };

    private final Path socket;
    private final Map<String, ByteString> pods = new ConcurrentHashMap<>();
    private final AtomicInteger refusals = new AtomicInteger();
    private final AtomicInteger listings = new AtomicInteger();
    private volatile ByteString allocatable = ByteString.EMPTY;
    private EventLoopGroup loop;
    private Server server;

    public StandInKubelet(Path socket) throws IOException {
        this.socket = socket;
        start();
    }

    public void start() throws IOException {
        Files.deleteIfExists(socket);
        loop = new MultiThreadIoEventLoopGroup(1, NioIoHandler.newFactory());
        var service = ServerServiceDefinition.builder("v1.PodResourcesLister");
        serve(service, "GetAllocatableResources", () -> allocatable);
        serve(service, "List", this::listing);
        server = NettyServerBuilder.forAddress(UnixDomainSocketAddress.of(socket))
                .channelType(NioServerDomainSocketChannel.class)
                .withChildOption(ChannelOption.SO_KEEPALIVE, null)
                .bossEventLoopGroup(loop)
                .workerEventLoopGroup(loop)
                .directExecutor()
                .addService(service.build())
                .build()
                .start();
    }

    private synchronized ByteString listing() {
        listings.incrementAndGet();
        var shuffled = new ArrayList<>(pods.values());
        Collections.shuffle(shuffled);
        return ByteString.copyFrom(shuffled);
    }

    /** The fields of an {@code AllocatableResourcesResponse}. */
    public void offer(List<ByteString> fields) {
        allocatable = ByteString.copyFrom(fields);
    }

    /** Lists a pod with one container, which has those fields of {@code ContainerResources}. */
    public void list(String namespace, String name, List<ByteString> fields) {
        pods.put(
                name,
                field(1, text(1, name), text(2, namespace), field(3, text(1, "app"), ByteString.copyFrom(fields))));
    }

    public synchronized void unlistAll() {
        pods.clear();
    }

    public void unlist(String name) {
        pods.remove(name);
    }

    public void throttle(int calls) {
        refusals.set(calls);
    }

    public int listings() {
        return listings.get();
    }

    public static ByteString memory(int number, long bytes, int zone) {
        return field(number, text(1, "memory"), number(2, bytes), topology(zone));
    }

    public static ByteString device(int number, String resource, String id, int zone) {
        return field(number, text(1, resource), text(2, id), topology(zone));
    }

    public static ByteString number(int number, long value) {
        return encoded(number, UnknownFieldSet.Field.newBuilder().addVarint(value));
    }

    public static ByteString field(int number, ByteString... content) {
        return encoded(
                number, UnknownFieldSet.Field.newBuilder().addLengthDelimited(ByteString.copyFrom(List.of(content))));
    }

    private static ByteString topology(int zone) {
        return field(3, field(1, zone == 0 ? ByteString.EMPTY : number(1, zone)));
    }

    private static ByteString text(int number, String text) {
        return field(number, ByteString.copyFromUtf8(text));
    }

    private static ByteString encoded(int number, UnknownFieldSet.Field.Builder field) {
        return UnknownFieldSet.newBuilder()
                .addField(number, field.build())
                .build()
                .toByteString();
    }

    private void serve(ServerServiceDefinition.Builder service, String name, Supplier<ByteString> answer) {
        service.addMethod(
                MethodDescriptor.newBuilder(BYTES, BYTES)
                        .setType(MethodDescriptor.MethodType.UNARY)
                        .setFullMethodName("v1.PodResourcesLister/" + name)
                        .build(),
                ServerCalls.asyncUnaryCall((_, caller) -> {
                    if (refusals.getAndUpdate(left -> Math.max(0, left - 1)) > 0) {
                        caller.onError(Status.RESOURCE_EXHAUSTED.asException());
                    } else {
                        caller.onNext(answer.get());
                        caller.onCompleted();
                    }
                }));
    }

    @Override
    public void close() {
        server.shutdownNow();
        loop.shutdownGracefully(0, 1, TimeUnit.SECONDS).syncUninterruptibly();
    }
}
