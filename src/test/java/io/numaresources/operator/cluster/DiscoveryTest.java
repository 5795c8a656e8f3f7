package io.numaresources.operator.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DiscoveryTest {
    @Test
    void anApiWhoseServerIsAwayStaysServedAndARemovedOneDoesNot() throws IOException {
        var document = new ObjectMapper().readTree("""
                {"items": [
                  {"metadata": {"name": "apps"}, "versions": [{"version": "v1", "resources": [{"resource": "daemonsets"}]}]},
                  {"metadata": {"name": "away.io"}, "versions": [{"version": "v1", "freshness": "Stale"}]}]}
                """);

        assertThat(Discovery.apisIn(document, Set.of("away.io/v1/things", "apps/v1/removed")))
                .containsExactlyInAnyOrder("apps/v1/daemonsets", "away.io/v1/things");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"gitVersion": "v1.37.1-gke.1", "emulationMajor": "1", "emulationMinor": "36"} | 36
            {"gitVersion": "v1.33.4-eks-1", "emulationMajor": "1", "emulationMinor": "33+"} | 33
            {"gitVersion": "v1.33.4", "emulationMajor": "", "emulationMinor": ""}           | 33
            {"gitVersion": "v1.29.4", "major": "1", "minor": "29"}                          | 29
            """)
    void theEmulatedMinorWinsOverTheBinarys(String version, int minor) throws IOException {
        assertThat(Discovery.minorIn(new ObjectMapper().readTree(version))).isEqualTo(minor);
    }
}
