package io.numaresources.api;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The TLS versions and cipher suites that OpenShift's cluster-wide profile allows a server.
 *
 * @param minVersion as OpenShift and Go name it, such as {@code VersionTLS12}
 * @param suites by their IANA names
 */
public record TlsProfile(String minVersion, List<String> suites) {
    public static final String VARIABLE = "TLS_PROFILE";

    private static final List<String> VERSIONS =
            List.of("VersionTLS10", "VersionTLS11", "VersionTLS12", "VersionTLS13");
    private static final List<String> PROTOCOLS = List.of("TLSv1", "TLSv1.1", "TLSv1.2", "TLSv1.3");
    private static final List<String> TLS_13 =
            List.of("TLS_AES_128_GCM_SHA256", "TLS_AES_256_GCM_SHA384", "TLS_CHACHA20_POLY1305_SHA256");

    /** The suites of TLS 1.2 and before that both Go and Java offer, from OpenSSL's names, which a profile uses. */
    private static final Map<String, String> IANA_NAMES = Map.of(
            "ECDHE-ECDSA-AES128-GCM-SHA256", "TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256",
            "ECDHE-RSA-AES128-GCM-SHA256", "TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256",
            "ECDHE-ECDSA-AES256-GCM-SHA384", "TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384",
            "ECDHE-RSA-AES256-GCM-SHA384", "TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384",
            "ECDHE-ECDSA-CHACHA20-POLY1305", "TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305_SHA256",
            "ECDHE-RSA-CHACHA20-POLY1305", "TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305_SHA256",
            "ECDHE-ECDSA-AES128-SHA", "TLS_ECDHE_ECDSA_WITH_AES_128_CBC_SHA",
            "ECDHE-RSA-AES128-SHA", "TLS_ECDHE_RSA_WITH_AES_128_CBC_SHA",
            "ECDHE-ECDSA-AES256-SHA", "TLS_ECDHE_ECDSA_WITH_AES_256_CBC_SHA",
            "ECDHE-RSA-AES256-SHA", "TLS_ECDHE_RSA_WITH_AES_256_CBC_SHA");

    public TlsProfile {
        suites = List.copyOf(suites);
    }

    /** From {@code spec.tlsSecurityProfile} of OpenShift's APIServer. A missing one means Intermediate. */
    public static TlsProfile of(JsonNode profile) {
        List<String> all = Stream.concat(
                        TLS_13.stream(), IANA_NAMES.keySet().stream().sorted())
                .toList();
        return switch (profile.path("type").asText()) {
            case "Old" -> allowing("VersionTLS10", all);
            case "Modern" -> allowing("VersionTLS13", all);
            case "Custom" ->
                allowing(
                        profile.at("/custom/minTLSVersion").asText(),
                        profile.at("/custom/ciphers")
                                .valueStream()
                                .map(JsonNode::asText)
                                .toList());
            default ->
                allowing(
                        "VersionTLS12",
                        all.stream().filter(name -> !name.endsWith("-SHA")).toList());
        };
    }

    /** Where no suite is left for the older versions, only TLS 1.3 is offered, and not a server's own defaults. */
    private static TlsProfile allowing(String minVersion, List<String> names) {
        List<String> older = names.stream()
                .filter(IANA_NAMES::containsKey)
                .map(name -> requireNonNull(IANA_NAMES.get(name)))
                .toList();
        List<String> named = names.stream().filter(TLS_13::contains).toList();
        List<String> newest = named.isEmpty() ? TLS_13 : named;
        return older.isEmpty() || !VERSIONS.subList(0, 3).contains(minVersion)
                ? new TlsProfile(VERSIONS.getLast(), newest)
                : new TlsProfile(
                        minVersion,
                        Stream.concat(newest.stream(), older.stream()).toList());
    }

    public static TlsProfile fromJson(String json) {
        return SettingsJson.read(VARIABLE, json, TlsProfile.class);
    }

    public String toJson() {
        return SettingsJson.write(this);
    }

    /** As Java names them. */
    public List<String> protocols() {
        return PROTOCOLS.subList(VERSIONS.indexOf(minVersion), PROTOCOLS.size());
    }

    public List<String> suitesBeforeTls13() {
        return suites.stream().filter(suite -> !TLS_13.contains(suite)).toList();
    }
}
