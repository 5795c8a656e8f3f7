package io.numaresources.runtime.metrics;

import java.io.IOException;
import java.io.InputStream;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import javax.security.auth.x500.X500Principal;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.x9.X9ObjectIdentifiers;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509v1CertificateBuilder;
import org.bouncycastle.openssl.PEMKeyPair;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.openssl.jcajce.JcaPEMKeyConverter;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;

/** A certificate chain with its private key. */
record ServingCertificate(PrivateKey key, List<X509Certificate> chain) {
    static final String CERTIFICATE_FILE = "tls.crt";

    /** Reads the files of a Secret of the type {@code kubernetes.io/tls}. */
    static ServingCertificate read(Path directory) throws IOException, GeneralSecurityException {
        try (InputStream certificates = Files.newInputStream(directory.resolve(CERTIFICATE_FILE));
                var pem = new PEMParser(Files.newBufferedReader(directory.resolve("tls.key")))) {
            List<X509Certificate> chain =
                    CertificateFactory.getInstance("X.509").generateCertificates(certificates).stream()
                            .map(X509Certificate.class::cast)
                            .toList();
            var converter = new JcaPEMKeyConverter().setAlgorithmMapping(X9ObjectIdentifiers.id_ecPublicKey, "EC");
            PrivateKey key = switch (pem.readObject()) {
                case PEMKeyPair pair -> converter.getPrivateKey(pair.getPrivateKeyInfo());
                case PrivateKeyInfo info -> converter.getPrivateKey(info);
                case null, default -> throw new IOException("tls.key holds no unencrypted private key");
            };
            return new ServingCertificate(key, chain);
        }
    }

    @SuppressWarnings("JavaUtilDate") // Bouncy Castle takes no Instant.
    static ServingCertificate selfSigned() {
        try {
            KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
            generator.initialize(256);
            KeyPair pair = generator.generateKeyPair();
            var name = new X500Principal("CN=numaresources-metrics");
            Instant now = Instant.now();
            var certificate = new JcaX509v1CertificateBuilder(
                            name,
                            BigInteger.valueOf(now.toEpochMilli()),
                            Date.from(now.minus(Duration.ofHours(1))),
                            Date.from(now.plus(Duration.ofDays(3650))),
                            name,
                            pair.getPublic())
                    .build(new JcaContentSignerBuilder("SHA256withECDSA").build(pair.getPrivate()));
            return new ServingCertificate(
                    pair.getPrivate(), List.of(new JcaX509CertificateConverter().getCertificate(certificate)));
        } catch (GeneralSecurityException | OperatorCreationException e) {
            throw new IllegalStateException("cannot make a certificate for the metrics endpoint", e);
        }
    }
}
