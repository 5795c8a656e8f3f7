package io.numaresources.api;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import java.io.IOException;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.Test;

class TlsProfileTest {
    @Test
    void noProfileMeansIntermediate() throws IOException {
        TlsProfile profile = of("{}");

        assertThat(profile).isEqualTo(of("{type: Intermediate}"));
        assertThat(profile.protocols()).containsExactly("TLSv1.2", "TLSv1.3");
        assertThat(profile.suitesBeforeTls13()).hasSize(6).noneMatch(suite -> suite.contains("CBC"));
    }

    @Test
    void modernAllowsOnlyTls13() throws IOException {
        assertThat(of("{type: Modern}").protocols()).containsExactly("TLSv1.3");
        assertThat(of("{type: Modern}").suitesBeforeTls13()).isEmpty();
    }

    @Test
    void aCustomProfileKeepsTheSuitesThatAreKnownAndNoOtherText() throws IOException {
        TlsProfile profile = of(
                "{type: Custom, custom: {minTLSVersion: VersionTLS12, ciphers: [ECDHE-RSA-AES256-GCM-SHA384, '$(X) --flag']}}");

        assertThat(profile.suitesBeforeTls13()).containsExactly("TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384");
        assertThat(TlsProfile.fromJson(profile.toJson())).isEqualTo(profile);
    }

    @Test
    void whatCannotBeFollowedBecomesStricter() throws IOException {
        assertThat(of("{type: Custom, custom: {minTLSVersion: VersionTLS12, ciphers: [DHE-RSA-AES128-GCM-SHA256]}}"))
                .isEqualTo(of("{type: Modern}"));
        assertThat(of("{type: Custom, custom: {minTLSVersion: VersionTLS14, ciphers: [ECDHE-RSA-AES256-GCM-SHA384]}}"))
                .isEqualTo(of("{type: Modern}"));
    }

    @Test
    void javaKnowsEverySuite() throws Exception {
        assertThat(SSLContext.getDefault().getSupportedSSLParameters().getCipherSuites())
                .containsAll(of("{type: Old}").suites());
    }

    private static TlsProfile of(String yaml) throws IOException {
        return TlsProfile.of(new YAMLMapper().readTree(yaml));
    }
}
