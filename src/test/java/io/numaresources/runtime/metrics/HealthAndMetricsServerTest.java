package io.numaresources.runtime.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.client.internal.SSLUtils;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.security.PrivateKey;
import java.security.cert.Certificate;
import java.time.InstantSource;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.sec.ECPrivateKey;
import org.bouncycastle.openssl.jcajce.JcaPEMWriter;
import org.bouncycastle.openssl.jcajce.JcaPKCS8Generator;
import org.bouncycastle.util.io.pem.PemObject;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HealthAndMetricsServerTest {
    private final AtomicBoolean ready = new AtomicBoolean();
    private HealthAndMetricsServer endpoints;

    @TempDir
    Path secret;

    @BeforeEach
    void start() throws IOException {
        var anyPort = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
        var gate = new ScrapeAuthorizer(
                token -> token.equals("good") ? ScrapeDecision.ALLOWED : ScrapeDecision.FORBIDDEN,
                InstantSource.system());
        endpoints = new HealthAndMetricsServer(
                anyPort, anyPort, new MetricsTls(secret, Optional::empty), gate, () -> true, ready::get);
        endpoints.registry().counter("numa.things").increment();
    }

    @AfterEach
    void stop() {
        endpoints.close();
    }

    @Test
    void probesFollowTheirChecks() {
        assertThat(plain("/healthz")).isEqualTo(200);
        assertThat(plain("/readyz")).isEqualTo(503);
        ready.set(true);
        assertThat(plain("/readyz")).isEqualTo(200);
    }

    @Test
    void metricsNeedTlsAndAnAllowedToken() {
        String url = "https://127.0.0.1:" + endpoints.metricsPort() + "/metrics";

        assertThat(Scraper.get(url, "good").body()).contains("numa_things_total 1");
        assertThat(Scraper.get(url, "other").code()).isEqualTo(403);
        assertThat(Scraper.get(url, null).code()).isEqualTo(401);
        assertThat(plain("/metrics")).isEqualTo(404);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aCertificateIsServedOnceItIsMountedAndAgainWhenItIsRenewed(boolean pkcs8) throws Exception {
        for (int issue = 1; issue <= 2; issue++) {
            ServingCertificate issued = ServingCertificate.selfSigned();
            assertThat(served()).isNotEqualTo(issued.chain().getFirst());

            write("tls.key", pkcs8 ? new JcaPKCS8Generator(issued.key(), null) : sec1(issued.key()));
            Files.setLastModifiedTime(write("tls.crt", issued.chain().getFirst()), FileTime.fromMillis(issue * 1_000L));

            assertThat(served()).isEqualTo(issued.chain().getFirst());
        }
    }

    @Test
    void aBrokenCertificateLeavesTheMetricsReachable() throws Exception {
        Files.writeString(secret.resolve("tls.crt"), "no certificate");

        assertThat(served()).isNotNull();
    }

    /** The key in the form of SEC 1, which cert-manager writes by default. */
    private static PemObject sec1(PrivateKey key) throws IOException {
        PrivateKeyInfo info = PrivateKeyInfo.getInstance(key.getEncoded());
        var withCurve = new ECPrivateKey(
                256,
                ECPrivateKey.getInstance(info.parsePrivateKey()).getKey(),
                info.getPrivateKeyAlgorithm().getParameters());
        return new PemObject("EC PRIVATE KEY", withCurve.getEncoded());
    }

    private Path write(String file, Object content) throws IOException {
        try (var pem = new JcaPEMWriter(Files.newBufferedWriter(secret.resolve(file)))) {
            pem.writeObject(content);
        }
        return secret.resolve(file);
    }

    private Certificate served() throws Exception {
        SSLContext trusting = SSLUtils.sslContext(null, SSLUtils.trustManagers(null, null, true, null, null));
        try (var socket = (SSLSocket)
                trusting.getSocketFactory().createSocket(InetAddress.getLoopbackAddress(), endpoints.metricsPort())) {
            return socket.getSession().getPeerCertificates()[0];
        }
    }

    private int plain(String path) {
        return Scraper.get("http://127.0.0.1:" + endpoints.probePort() + path, null)
                .code();
    }
}
