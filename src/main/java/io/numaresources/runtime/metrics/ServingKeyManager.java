package io.numaresources.runtime.metrics;

import java.io.IOException;
import java.net.Socket;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.Principal;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.TrustManager;
import javax.net.ssl.X509ExtendedKeyManager;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The metrics server's key manager. It serves the certificate that is mounted in a directory, and looks there at each
 * handshake, as a Secret may appear or be renewed at any time. Without one it serves a self-signed certificate.
 */
final class ServingKeyManager extends X509ExtendedKeyManager {
    private static final Logger LOG = LoggerFactory.getLogger(ServingKeyManager.class);
    private static final String ALIAS = "metrics";

    private final Path directory;
    private long modified;
    private @Nullable ServingCertificate served;

    private ServingKeyManager(Path directory) {
        this.directory = directory;
    }

    static SSLContext context(Path directory) {
        try {
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(new KeyManager[] {new ServingKeyManager(directory)}, new TrustManager[0], null);
            return context;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("this Java runtime has no TLS", e);
        }
    }

    private synchronized ServingCertificate current() {
        long latest =
                directory.resolve(ServingCertificate.CERTIFICATE_FILE).toFile().lastModified();
        if (latest != modified && latest != 0) {
            modified = latest;
            try {
                served = ServingCertificate.read(directory);
            } catch (IOException | GeneralSecurityException e) {
                LOG.warn("Cannot use the certificate in {}: {}", directory, e.toString());
            }
        }
        if (served == null) {
            served = ServingCertificate.selfSigned();
        }
        return served;
    }

    @Override
    public @Nullable String chooseEngineServerAlias(String keyType, Principal[] issuers, SSLEngine engine) {
        return keyType.equals(current().key().getAlgorithm()) ? ALIAS : null;
    }

    @Override
    public X509Certificate[] getCertificateChain(String alias) {
        return current().chain().toArray(X509Certificate[]::new);
    }

    @Override
    public PrivateKey getPrivateKey(String alias) {
        return current().key();
    }

    // The JDK's server uses engines, not sockets, and is no client.

    @Override
    public @Nullable String chooseServerAlias(String keyType, Principal[] issuers, Socket socket) {
        return null;
    }

    @Override
    public @Nullable String chooseClientAlias(String[] keyTypes, Principal[] issuers, Socket socket) {
        return null;
    }

    @Override
    public String[] getServerAliases(String keyType, Principal[] issuers) {
        return new String[] {ALIAS};
    }

    @Override
    public String[] getClientAliases(String keyType, Principal[] issuers) {
        return new String[0];
    }
}
