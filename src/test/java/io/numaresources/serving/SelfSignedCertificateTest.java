package io.numaresources.serving;

import static org.assertj.core.api.Assertions.assertThat;

import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.time.Instant;
import javax.security.auth.x500.X500Principal;
import org.bouncycastle.asn1.ASN1Encoding;
import org.bouncycastle.cert.X509CertificateHolder;
import org.bouncycastle.operator.jcajce.JcaContentVerifierProviderBuilder;
import org.junit.jupiter.api.Test;

class SelfSignedCertificateTest {
    @Test
    void anotherLibraryReadsItAsStrictDerAndVerifiesIt() throws Exception {
        KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
        generator.initialize(256);
        KeyPair keys = generator.generateKeyPair();
        // The form of a time changes in 2050.
        Instant from = Instant.parse("2049-12-31T23:59:59Z");
        Instant until = Instant.parse("2050-01-01T00:00:00Z");

        byte[] encoded = SelfSignedCertificate.of(keys, new X500Principal("CN=metrics"), from, until)
                .getEncoded();

        var read = new X509CertificateHolder(encoded);
        assertThat(read.toASN1Structure().getEncoded(ASN1Encoding.DER)).isEqualTo(encoded);
        assertThat(read.isSignatureValid(new JcaContentVerifierProviderBuilder().build(keys.getPublic())))
                .isTrue();
        assertThat(read.getSubject()).hasToString("CN=metrics");
        assertThat(read.getNotBefore()).isEqualTo(from);
        assertThat(read.getNotAfter()).isEqualTo(until);
    }
}
