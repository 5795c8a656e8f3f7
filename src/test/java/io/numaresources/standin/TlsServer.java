package io.numaresources.standin;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.DefaultHttpContent;
import io.netty.handler.codec.http.DefaultHttpResponse;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.HttpObjectAggregator;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.handler.codec.http.websocketx.TextWebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocketServerHandshakerFactory;
import io.netty.handler.codec.http2.Http2FrameCodecBuilder;
import io.netty.handler.codec.http2.Http2MultiplexHandler;
import io.netty.handler.codec.http2.Http2StreamFrameToHttpObjectCodec;
import io.netty.handler.ssl.ApplicationProtocolNegotiationHandler;
import io.netty.handler.ssl.SslHandler;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLParameters;

/** HTTPS on loopback. It is Netty's because fabric8 uses WebSockets and HTTP/2, which the JDK's server lacks. */
final class TlsServer implements AutoCloseable {
    /** One request. Only {@link #send} and {@link #end} may be called once the handler has returned. */
    record Exchange(Channel channel, FullHttpRequest request) {
        void respond(int code, String body) {
            var response = new DefaultFullHttpResponse(
                    HttpVersion.HTTP_1_1, HttpResponseStatus.valueOf(code), Unpooled.copiedBuffer(body, UTF_8));
            response.headers().set("Content-Type", "application/json");
            HttpUtil.setContentLength(response, response.content().readableBytes());
            var _ = channel.writeAndFlush(response);
        }

        void beginStream() {
            if (isWebSocket()) {
                var _ = new WebSocketServerHandshakerFactory(request.uri(), null, false)
                        .newHandshaker(request)
                        .handshake(channel, request);
            } else {
                var response = new DefaultHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.OK);
                HttpUtil.setTransferEncodingChunked(response, true);
                var _ = channel.writeAndFlush(response);
            }
        }

        void send(String line) {
            var _ = channel.writeAndFlush(
                    isWebSocket()
                            ? new TextWebSocketFrame(line)
                            : new DefaultHttpContent(Unpooled.copiedBuffer(line + "\n", UTF_8)));
        }

        void end() {
            var _ = isWebSocket() ? channel.close() : channel.writeAndFlush(LastHttpContent.EMPTY_LAST_CONTENT);
        }

        private boolean isWebSocket() {
            return "websocket".equalsIgnoreCase(request.headers().get("Upgrade"));
        }
    }

    private final EventLoopGroup loop = new MultiThreadIoEventLoopGroup(1, NioIoHandler.newFactory());
    private final Channel listener;

    TlsServer(int port, SSLContext tls, Consumer<Exchange> handler) {
        listener = new ServerBootstrap()
                .group(loop)
                .channel(NioServerSocketChannel.class)
                .childHandler(new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel channel) {
                        SSLEngine engine = tls.createSSLEngine();
                        engine.setUseClientMode(false);
                        engine.setWantClientAuth(true);
                        SSLParameters parameters = engine.getSSLParameters();
                        parameters.setApplicationProtocols(new String[] {"h2", "http/1.1"});
                        engine.setSSLParameters(parameters);
                        channel.pipeline().addLast(new SslHandler(engine), new EitherVersion(handler));
                    }
                })
                .bind(InetAddress.getLoopbackAddress(), port)
                .syncUninterruptibly()
                .channel();
    }

    private static final class EitherVersion extends ApplicationProtocolNegotiationHandler {
        private final Consumer<Exchange> handler;

        EitherVersion(Consumer<Exchange> handler) {
            super("http/1.1");
            this.handler = handler;
        }

        @Override
        protected void configurePipeline(ChannelHandlerContext context, String protocol) {
            // Netty tells the protocol only for engines that it made.
            if ("h2".equals(context.pipeline().get(SslHandler.class).engine().getApplicationProtocol())) {
                context.pipeline()
                        .addLast(
                                Http2FrameCodecBuilder.forServer().build(),
                                new Http2MultiplexHandler(new ChannelInitializer<>() {
                                    @Override
                                    protected void initChannel(Channel stream) {
                                        serve(stream, new Http2StreamFrameToHttpObjectCodec(true));
                                    }
                                }),
                                new Requests(handler));
            } else {
                serve(context.channel(), new HttpServerCodec());
            }
        }

        private void serve(Channel channel, ChannelHandler codec) {
            channel.pipeline().addLast(codec, new HttpObjectAggregator(16 << 20), new Requests(handler));
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
            var _ = context.close();
        }
    }

    private static final class Requests extends SimpleChannelInboundHandler<FullHttpRequest> {
        private final Consumer<Exchange> handler;

        Requests(Consumer<Exchange> handler) {
            this.handler = handler;
        }

        @Override
        protected void channelRead0(ChannelHandlerContext context, FullHttpRequest request) {
            handler.accept(new Exchange(context.channel(), request));
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
            var _ = context.close();
        }
    }

    int port() {
        return ((InetSocketAddress) listener.localAddress()).getPort();
    }

    @Override
    public void close() {
        loop.shutdownGracefully(0, 1, TimeUnit.SECONDS).syncUninterruptibly();
    }
}
