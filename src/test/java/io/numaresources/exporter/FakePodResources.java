package io.numaresources.exporter;

import io.grpc.Server;
import io.grpc.Status;
import io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.StreamObserver;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerDomainSocketChannel;
import io.numaresources.exporter.podresources.AllocatableResponse;
import io.numaresources.exporter.podresources.ContainerEntry;
import io.numaresources.exporter.podresources.DeviceEntry;
import io.numaresources.exporter.podresources.ListResponse;
import io.numaresources.exporter.podresources.MemoryEntry;
import io.numaresources.exporter.podresources.NumaNode;
import io.numaresources.exporter.podresources.PodEntry;
import io.numaresources.exporter.podresources.PodResourcesListerGrpc;
import io.numaresources.exporter.podresources.Request;
import io.numaresources.exporter.podresources.Topology;
import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** A pod-resources service on a Unix socket. Like a kubelet, it lists the pods in another order each time. */
final class FakePodResources extends PodResourcesListerGrpc.PodResourcesListerImplBase implements AutoCloseable {
    final Map<String, PodEntry> pods = new ConcurrentHashMap<>();
    final Queue<Status> failures = new ConcurrentLinkedQueue<>();
    final AtomicInteger listings = new AtomicInteger();
    volatile AllocatableResponse allocatable = AllocatableResponse.getDefaultInstance();

    private final Path socket;
    private EventLoopGroup loop;
    private Server server;

    FakePodResources(Path socket) throws IOException {
        this.socket = socket;
        start();
    }

    void start() throws IOException {
        Files.deleteIfExists(socket);
        loop = new MultiThreadIoEventLoopGroup(1, NioIoHandler.newFactory());
        server = NettyServerBuilder.forAddress(UnixDomainSocketAddress.of(socket))
                .channelType(NioServerDomainSocketChannel.class)
                .withChildOption(ChannelOption.SO_KEEPALIVE, null)
                .bossEventLoopGroup(loop)
                .workerEventLoopGroup(loop)
                .directExecutor()
                .addService(this)
                .build()
                .start();
    }

    /** Lists a pod of the namespace default, with one container. */
    void put(String name, ContainerEntry.Builder container) {
        pods.put(
                name,
                PodEntry.newBuilder()
                        .setNamespace("default")
                        .setName(name)
                        .addContainers(container)
                        .build());
    }

    synchronized void clear() {
        pods.clear();
    }

    static MemoryEntry memory(long bytes, int zone) {
        return MemoryEntry.newBuilder()
                .setResource("memory")
                .setBytes(bytes)
                .setTopology(topology(zone))
                .build();
    }

    static DeviceEntry device(String resource, String id, int zone) {
        return DeviceEntry.newBuilder()
                .setResource(resource)
                .addIds(id)
                .setTopology(topology(zone))
                .build();
    }

    private static Topology topology(int zone) {
        return Topology.newBuilder().addNodes(NumaNode.newBuilder().setId(zone)).build();
    }

    @Override
    public synchronized void list(Request request, StreamObserver<ListResponse> caller) {
        listings.incrementAndGet();
        var shuffled = new ArrayList<>(pods.values());
        Collections.shuffle(shuffled);
        answer(caller, ListResponse.newBuilder().addAllPods(shuffled).build());
    }

    @Override
    public void getAllocatableResources(Request request, StreamObserver<AllocatableResponse> caller) {
        answer(caller, allocatable);
    }

    private <T> void answer(StreamObserver<T> caller, T response) {
        Status failure = failures.poll();
        if (failure != null) {
            caller.onError(failure.asException());
        } else {
            caller.onNext(response);
            caller.onCompleted();
        }
    }

    @Override
    public void close() {
        server.shutdownNow();
        loop.shutdownGracefully(0, 1, TimeUnit.SECONDS).syncUninterruptibly();
    }
}
