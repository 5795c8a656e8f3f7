package io.numaresources.render.scheduler;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.rbac.ClusterRole;
import io.fabric8.kubernetes.api.model.rbac.PolicyRule;
import io.numaresources.compat.SchedulerRelease;
import io.numaresources.compat.SchedulerSpecs;
import io.numaresources.generators.YamlFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SchedulerRenderingTest {
    @ParameterizedTest
    @ValueSource(strings = {"1e3", "0x1F", "no", "null", "1.0", "2024-01-01", "Off"})
    void aNameThatLooksLikeAnotherTypeStaysText(String name) {
        String config = Renderings.candidate("schedulerName: '" + name + "'", "1.34.3", "v1.34.3")
                .revision()
                .content()
                .config();

        assertThat(config).contains("schedulerName: \"" + name + "\"");
    }

    @Test
    void onePointOfAPreferenceBeatsEveryOtherScoreAndOneExtenderStepBeatsThePlugins() {
        // Fit or balance, image locality, volumes, the topology plugin and, at weight 2, dynamic resources.
        int plugins = 100 * (1 + 1 + 1 + 1 + 2);
        int step = 10 * SchedulerConfig.EXTENDER_WEIGHT;

        assertThat(step).isGreaterThan(plugins);
        assertThat(SchedulerConfig.PREFERENCE_WEIGHT).isGreaterThan(10 * step + plugins);
    }

    @ParameterizedTest
    @CsvSource({
        "LeastAllocated, NodeResourcesBalancedAllocation, LeastAllocated",
        "MostAllocated, NodeResourcesBalancedAllocation, MostAllocated",
        "LeastNUMANodes, NodeResourcesBalancedAllocation, LeastAllocated",
        "BalancedAllocation, NodeResourcesFit, ''"
    })
    void inTreeScoringFollowsTheStrategy(String strategy, String silenced, String fit) throws IOException {
        JsonNode profile = profile(SchedulerConfig.live(
                Renderings.candidate("scoringStrategy: {type: " + strategy + "}", "4.16", "v1.29.4")));

        assertThat(profile.at("/plugins/score/disabled/0/name").asText()).isEqualTo(silenced);
        assertThat(profile.at("/pluginConfig/1/args/scoringStrategy/type").asText())
                .isEqualTo(fit);
        assertThat(profile.at("/pluginConfig/2/args/scoringStrategy/type").asText())
                .isEqualTo(strategy);
    }

    @Test
    void theProbesConfigurationDiffersOnlyInTheCachesPeriod() {
        RevisionInputs candidate = Renderings.candidate("", "4.16", "v1.29.4");

        assertThat(SchedulerConfig.probe(candidate))
                .isEqualTo(SchedulerConfig.live(candidate)
                        .replace("cacheResyncPeriodSeconds: 5", "cacheResyncPeriodSeconds: 0"))
                .contains("cacheResyncPeriodSeconds: 0");
    }

    @Test
    void aPluginThatWaitsForTheServerIsDecodedButNotConstructedByTheProbe() throws IOException {
        JsonNode profile = profile(SchedulerConfig.probe(Renderings.candidate("", "4.12", "v1.29.0")));

        assertThat(profile.get("plugins").toString()).doesNotContain(SchedulerRelease.TOPOLOGY_PLUGIN);
        assertThat(profile.get("pluginConfig").toString()).contains(SchedulerRelease.TOPOLOGY_PLUGIN);
    }

    @Test
    void aStoredRevisionReadsBackAsTheSameAndAnEditedOneAsAnother() {
        RevisionInputs candidate = Renderings.candidate("", "4.16", "v1.29.4");
        ConfigMap stored = SchedulerObjects.stored(candidate.renderContext(), candidate.revision());
        assertThat(Revision.storedIn(stored)).containsExactly(candidate.revision());

        stored.getData().compute(Revision.KEY, (_, text) -> text.replace("\"nodes\"", "\"secrets\""));

        assertThat(Revision.storedIn(stored))
                .singleElement()
                .extracting(Revision::name)
                .isNotEqualTo(candidate.revision().name());
    }

    @Test
    void theOperatorHoldsEveryRightThatItGrants() {
        Set<String> held = Stream.of("operator/rbac.yaml", "operator/rbac-scheduler.yaml")
                .flatMap(file -> YamlFiles.read(Path.of(file)).stream())
                .filter(object -> object.get("kind").asText().equals("ClusterRole"))
                .flatMap(role -> SchedulerSpecs.YAML.convertValue(role, ClusterRole.class).getRules().stream())
                .filter(rule -> rule.getResourceNames().isEmpty())
                .flatMap(SchedulerRenderingTest::permissions)
                .collect(Collectors.toSet());

        assertThat(SchedulerPermissions.all().stream().flatMap(SchedulerRenderingTest::permissions))
                .isSubsetOf(held)
                .noneMatch(right -> right.matches(".*(\\*|secrets|escalate).*"));
    }

    @ParameterizedTest
    @CsvSource({
        "1.34.3, v1.36.3, update resource.k8s.io/resourceclaims/binding, true",
        "1.35.6, v1.36.3, patch resource.k8s.io/resourceclaims/binding, true",
        "4.22, v1.36.3, update resource.k8s.io/resourceclaims/binding, true",
        "1.33.4, v1.34.3, update resource.k8s.io/resourceclaims/binding, false",
        "1.35.6, v1.36.3, create resource.k8s.io/resourceclaims, false",
        "1.36.3, v1.36.3, create resource.k8s.io/resourceclaims, true",
        "1.36.3, v1.36.3, delete resource.k8s.io/resourceclaims, true",
        "1.37.0, v1.37.0, watch resource.k8s.io/devicetaintrules, true",
        "1.37.0, v1.38.0, watch scheduling.k8s.io/podgroups, false",
        "1.38.0, v1.38.0, watch scheduling.k8s.io/podgroups, true",
        "1.38.0, v1.38.0, patch scheduling.k8s.io/podgroups/status, true",
        "0.37.1, v1.37.0, watch resource.k8s.io/devicetaintrules, true",
        "5.0, v1.36.3, create resource.k8s.io/resourceclaims, true"
    })
    void aRevisionGetsThePermissionsOfItsRelease(String image, String server, String right, boolean granted) {
        assertThat(Renderings.candidate("", image, server).revision().content().rules().stream()
                        .flatMap(SchedulerRenderingTest::permissions)
                        .anyMatch(right::equals))
                .isEqualTo(granted);
    }

    private static Stream<String> permissions(PolicyRule rule) {
        return rule.getApiGroups().stream()
                .flatMap(group -> rule.getResources().stream().map(resource -> group + "/" + resource))
                .flatMap(resource -> rule.getVerbs().stream().map(verb -> verb + " " + resource));
    }

    private static JsonNode profile(String config) throws IOException {
        return new YAMLMapper().readTree(config).at("/profiles/0");
    }
}
