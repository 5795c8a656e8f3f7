package io.numaresources.runtime.metrics;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsParameters;
import io.fabric8.kubernetes.client.internal.SSLUtils;
import io.grpc.util.AdvancedTlsX509KeyManager;
import io.numaresources.api.TlsProfile;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.cert.X509Certificate;
import java.util.Optional;
import java.util.function.Supplier;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.TrustManager;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The TLS of the metrics server. It serves the certificate that is mounted in a directory, and looks there for each
 * connection, as a Secret may appear or be renewed at any time. Without one it serves a self-signed certificate.
 */
final class MetricsTls extends HttpsConfigurator {
    private static final Logger LOG = LoggerFactory.getLogger(MetricsTls.class);

    private final Path directory;
    private final Supplier<Optional<TlsProfile>> profile;
    private final AdvancedTlsX509KeyManager keys;
    private long modified;
    private boolean hasCertificate;

    MetricsTls(Path directory, Supplier<Optional<TlsProfile>> profile) {
        var manager = new AdvancedTlsX509KeyManager();
        super(SSLUtils.sslContext(new KeyManager[] {manager}, new TrustManager[0]));
        this.directory = directory;
        keys = manager;
        this.profile = profile;
    }

    @Override
    public synchronized void configure(HttpsParameters parameters) {
        long latest =
                directory.resolve(ServingCertificate.CERTIFICATE_FILE).toFile().lastModified();
        if (latest != modified && latest != 0) {
            modified = latest;
            try {
                serve(ServingCertificate.read(directory));
            } catch (IOException | GeneralSecurityException e) {
                LOG.warn("Cannot use the certificate in {}: {}", directory, e.toString());
            }
        }
        if (!hasCertificate) {
            serve(ServingCertificate.selfSigned());
        }
        SSLParameters offered = getSSLContext().getDefaultSSLParameters();
        profile.get().ifPresent(allowed -> {
            offered.setProtocols(allowed.protocols().toArray(String[]::new));
            offered.setCipherSuites(allowed.suites().toArray(String[]::new));
        });
        parameters.setSSLParameters(offered);
    }

    private void serve(ServingCertificate certificate) {
        keys.updateIdentityCredentials(certificate.chain().toArray(X509Certificate[]::new), certificate.key());
        hasCertificate = true;
    }
}
