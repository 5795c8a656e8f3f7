package io.numaresources.operator.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.Set;
import org.junit.jupiter.api.Test;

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
}
