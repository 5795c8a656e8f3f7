package io.numaresources.serving;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.Signature;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.Locale;
import javax.security.auth.x500.X500Principal;

/** Writes an X.509 version 1 certificate (RFC 5280, 4.1). The JDK has no API for that, and does the cryptography. */
final class SelfSignedCertificate {
    private static final int INTEGER = 0x02;
    private static final int BIT_STRING = 0x03;
    private static final int OBJECT_IDENTIFIER = 0x06;
    private static final int UTC_TIME = 0x17;
    private static final int GENERALIZED_TIME = 0x18;
    private static final int SEQUENCE = 0x30;
    private static final String ECDSA_WITH_SHA256 = "2a8648ce3d040302";

    private SelfSignedCertificate() {}

    static X509Certificate of(KeyPair ellipticKeys, X500Principal name, Instant from, Instant until)
            throws GeneralSecurityException {
        byte[] algorithm = der(SEQUENCE, der(OBJECT_IDENTIFIER, HexFormat.of().parseHex(ECDSA_WITH_SHA256)));
        byte[] content = der(
                SEQUENCE,
                der(INTEGER, BigInteger.valueOf(from.toEpochMilli()).toByteArray()),
                algorithm,
                name.getEncoded(),
                der(SEQUENCE, time(from), time(until)),
                name.getEncoded(),
                ellipticKeys.getPublic().getEncoded());
        Signature signer = Signature.getInstance("SHA256withECDSA");
        signer.initSign(ellipticKeys.getPrivate());
        signer.update(content);
        byte[] noUnusedBits = {0};
        byte[] signed = der(SEQUENCE, content, algorithm, der(BIT_STRING, noUnusedBits, signer.sign()));
        return (X509Certificate)
                CertificateFactory.getInstance("X.509").generateCertificate(new ByteArrayInputStream(signed));
    }

    private static byte[] time(Instant instant) {
        var time = instant.atOffset(ZoneOffset.UTC);
        String text =
                DateTimeFormatter.ofPattern("uuuuMMddHHmmss'Z'", Locale.ROOT).format(time);
        return time.getYear() < 2050
                ? der(UTC_TIME, text.substring(2).getBytes(US_ASCII))
                : der(GENERALIZED_TIME, text.getBytes(US_ASCII));
    }

    /** A tag, a length of less than 64 KiB in its shortest form, and the parts. */
    private static byte[] der(int tag, byte[]... parts) {
        var content = new ByteArrayOutputStream();
        for (byte[] part : parts) {
            content.writeBytes(part);
        }
        var element = new ByteArrayOutputStream();
        element.write(tag);
        int length = content.size();
        if (length > 0xff) {
            element.write(0x82);
            element.write(length >> 8);
        } else if (length > 0x7f) {
            element.write(0x81);
        }
        element.write(length);
        element.writeBytes(content.toByteArray());
        return element.toByteArray();
    }
}
