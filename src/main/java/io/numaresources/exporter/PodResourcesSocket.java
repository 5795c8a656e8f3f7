package io.numaresources.exporter;

import io.numaresources.topology.ExporterProblem.Kind;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Calls the kubelet's pod-resources gRPC service. */
final class PodResourcesSocket implements AutoCloseable {
    /** All clients of a kubelet share a hundred calls a second, and it refuses the rest. */
    private static final int TRIES_WHEN_REFUSED = 10;

    private static final Duration REFUSED_PAUSE = Duration.ofMillis(15);

    private final Path socket;
    private final Duration deadline;
    private @Nullable UnaryGrpc connection;

    PodResourcesSocket(Path socket, Duration deadline) {
        this.deadline = deadline;
        this.socket = socket;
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
            return PodResources.allocatable(call("/v1.PodResourcesLister/GetAllocatableResources"));
        } catch (IOException e) {
            throw failed(e);
        }
    }

    PodResources list() throws Unreadable, InterruptedException {
        try {
            return PodResources.list(call("/v1.PodResourcesLister/List"));
        } catch (IOException e) {
            throw failed(e);
        }
    }

    private ByteBuffer call(String method) throws IOException, InterruptedException {
        for (int tries = 1; tries <= TRIES_WHEN_REFUSED; tries++) {
            Optional<ByteBuffer> answer = callOnce(method);
            if (answer.isPresent()) {
                return answer.get();
            }
            Thread.sleep(REFUSED_PAUSE.multipliedBy(tries));
        }
        throw new IOException("the kubelet refuses " + method);
    }

    private Optional<ByteBuffer> callOnce(String method) throws IOException {
        if (connection != null) {
            try {
                return connection.call(method, deadline);
            } catch (SocketTimeoutException e) {
                throw e;
            } catch (IOException _) {
                // It may have been to a kubelet that has since restarted.
                close();
            }
        }
        connection = new UnaryGrpc(socket);
        return connection.call(method, deadline);
    }

    private Unreadable failed(IOException cause) {
        close();
        return String.valueOf(cause.getMessage()).contains("Permission denied") ? forbidden(cause) : unreachable(cause);
    }

    @Override
    public void close() {
        try (UnaryGrpc _ = connection) {
            connection = null;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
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
