package io.numaresources.serving;

import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Principal;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.TrustManager;
import javax.net.ssl.X509ExtendedKeyManager;
import javax.security.auth.x500.X500Principal;
import org.jspecify.annotations.Nullable;

/** A server key that is made at the first handshake, so that a process nobody scrapes never pays for it. */
final class SelfSignedKey extends X509ExtendedKeyManager {
    private static final String ALGORITHM = "EC";
    private static final String ALIAS = "metrics";

    private record Identity(PrivateKey key, X509Certificate certificate) {
        static final Identity INSTANCE = generate();

        private static Identity generate() {
            try {
                KeyPairGenerator generator = KeyPairGenerator.getInstance(ALGORITHM);
                generator.initialize(256);
                KeyPair pair = generator.generateKeyPair();
                Instant now = Instant.now();
                return new Identity(
                        pair.getPrivate(),
                        SelfSignedCertificate.of(
                                pair,
                                new X500Principal("CN=numaresources-metrics"),
                                now.minus(Duration.ofHours(1)),
                                now.plus(Duration.ofDays(3650))));
            } catch (GeneralSecurityException e) {
                throw new IllegalStateException("cannot make a certificate for the metrics endpoint", e);
            }
        }
    }

    static SSLContext context() {
        try {
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(new KeyManager[] {new SelfSignedKey()}, new TrustManager[0], null);
            return context;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("this Java runtime has no TLS", e);
        }
    }

    @Override
    public @Nullable String chooseEngineServerAlias(String keyType, Principal[] issuers, SSLEngine engine) {
        return keyType.equals(ALGORITHM) ? ALIAS : null;
    }

    @Override
    public X509Certificate[] getCertificateChain(String alias) {
        return new X509Certificate[] {Identity.INSTANCE.certificate()};
    }

    @Override
    public PrivateKey getPrivateKey(String alias) {
        return Identity.INSTANCE.key();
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
