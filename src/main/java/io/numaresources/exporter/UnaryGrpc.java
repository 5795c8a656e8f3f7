package io.numaresources.exporter;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;

/**
 * One connection for gRPC calls that have an empty request and one answer, made one at a time. That needs so little of
 * HTTP/2 (RFC 9113) that no header is ever decoded: a call that fails ends without a message.
 */
final class UnaryGrpc implements AutoCloseable {
    static final int MOST_BYTES = 16 << 20;

    private static final byte[] PREFACE = "PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n".getBytes(US_ASCII);
    private static final int FRAME_HEAD = 9;
    private static final int LARGEST_FRAME = 16_384;
    private static final short INITIAL_WINDOW_SIZE = 4;

    /** A flag for compression and a length, before each message. */
    private static final int MESSAGE_HEAD = 5;

    private static final int DATA = 0;
    private static final int HEADERS = 1;
    private static final int RST_STREAM = 3;
    private static final int SETTINGS = 4;
    private static final int PING = 6;
    private static final int GOAWAY = 7;
    private static final int WINDOW_UPDATE = 8;

    private static final int END_STREAM = 1;
    private static final int ACK = 1;
    private static final int END_HEADERS = 4;
    private static final int PADDED = 8;

    private final SocketChannel channel = SocketChannel.open(StandardProtocolFamily.UNIX);
    private final Selector selector = Selector.open();
    private final ByteBuffer input =
            ByteBuffer.allocate(FRAME_HEAD + LARGEST_FRAME).flip();
    private final ByteArrayOutputStream output = new ByteArrayOutputStream();
    private int stream = -1;
    private long deadline;

    /** What the server may not send until we renew it. Each call starts with room for the largest answer. */
    private int spentWindow = MOST_BYTES;

    UnaryGrpc(Path socket) throws IOException {
        try {
            // A connection to a Unix socket is made or refused at once.
            channel.configureBlocking(false).register(selector, SelectionKey.OP_READ);
            channel.connect(UnixDomainSocketAddress.of(socket));
        } catch (IOException e) {
            close();
            throw e;
        }
        output.writeBytes(PREFACE);
        queue(
                SETTINGS,
                0,
                0,
                ByteBuffer.allocate(6)
                        .putShort(INITIAL_WINDOW_SIZE)
                        .putInt(MOST_BYTES)
                        .array());
    }

    /** Empty if the server refuses the call. After an exception the connection is of no more use. */
    Optional<ByteBuffer> call(String method, Duration limit) throws IOException {
        deadline = System.nanoTime() + limit.toNanos();
        stream += 2;
        if (stream < 0) {
            throw new IOException("the connection has used up its streams");
        }
        if (spentWindow > 0) {
            queue(
                    WINDOW_UPDATE,
                    0,
                    0,
                    ByteBuffer.allocate(4).putInt(spentWindow).array());
            spentWindow = 0;
        }
        queue(HEADERS, END_HEADERS, stream, headers(method));
        queue(DATA, END_STREAM, stream, new byte[MESSAGE_HEAD]);
        var body = new ByteArrayOutputStream();
        boolean ended = false;
        while (!ended) {
            ended = receive(body);
        }
        if (body.size() == 0) {
            return Optional.empty();
        }
        ByteBuffer message = ByteBuffer.wrap(body.toByteArray());
        if (message.remaining() < MESSAGE_HEAD || message.get() != 0 || message.getInt() != message.remaining()) {
            throw new IOException("the answer is not one uncompressed message");
        }
        return Optional.of(message);
    }

    /** Takes one frame, and returns whether it ends the call. */
    private boolean receive(ByteArrayOutputStream body) throws IOException {
        await(FRAME_HEAD);
        int lengthAndType = input.getInt();
        int length = lengthAndType >>> 8;
        int type = lengthAndType & 0xff;
        int flags = input.get();
        boolean ours = input.getInt() == stream;
        if (length > LARGEST_FRAME || body.size() + length >= MOST_BYTES) {
            throw new IOException("the answer is too large, or is not HTTP/2");
        }
        await(length);
        byte[] payload = new byte[length];
        input.get(payload);
        if (type == DATA) {
            spentWindow += length;
            int start = (flags & PADDED) != 0 && length > 0 ? 1 : 0;
            int padding = start == 0 ? 0 : payload[0] & 0xff;
            body.write(payload, start, ours ? Math.max(0, length - start - padding) : 0);
        } else if ((type == SETTINGS || type == PING) && (flags & ACK) == 0) {
            queue(type, ACK, 0, type == PING ? payload : new byte[0]);
        } else if (type == GOAWAY) {
            throw new EOFException("the server is closing the connection");
        }
        return ours && (type == RST_STREAM || ((type == DATA || type == HEADERS) && (flags & END_STREAM) != 0));
    }

    /** Sends what is queued, and reads until that many bytes are at hand. */
    private void await(int bytes) throws IOException {
        while (input.remaining() < bytes) {
            // So little is sent that only a server that has stopped reading could fill the socket's buffer.
            if (output.size() > 0 && channel.write(ByteBuffer.wrap(output.toByteArray())) < output.size()) {
                throw new IOException("the server does not read");
            }
            output.reset();
            long left = Duration.ofNanos(deadline - System.nanoTime()).toMillis();
            if (left <= 0) {
                throw new SocketTimeoutException("the server does not answer in time");
            }
            selector.select(_ -> {}, left);
            int read = channel.read(input.compact());
            input.flip();
            if (read < 0) {
                throw new EOFException("the server closed the connection");
            }
        }
    }

    private void queue(int type, int flags, int to, byte[] payload) {
        output.writeBytes(ByteBuffer.allocate(FRAME_HEAD)
                .putInt(payload.length << 8 | type)
                .put((byte) flags)
                .putInt(to)
                .array());
        output.writeBytes(payload);
    }

    /** HPACK's literals without indexing (RFC 7541, 6.2.2), for texts of less than 127 bytes. */
    private static byte[] headers(String method) {
        String[] namesAndValues = {
            ":method", "POST",
            ":scheme", "http",
            ":path", method,
            ":authority", "localhost",
            "content-type", "application/grpc",
            "te", "trailers"
        };
        var block = new ByteArrayOutputStream();
        for (int i = 0; i < namesAndValues.length; i++) {
            if (i % 2 == 0) {
                block.write(0);
            }
            block.write(namesAndValues[i].length());
            block.writeBytes(namesAndValues[i].getBytes(US_ASCII));
        }
        return block.toByteArray();
    }

    @Override
    public void close() throws IOException {
        try (selector) {
            channel.close();
        }
    }
}
