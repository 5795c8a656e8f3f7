package io.numaresources.packaging;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.rbac.ClusterRole;
import io.fabric8.kubernetes.api.model.rbac.PolicyRule;
import io.numaresources.api.Platform;
import io.numaresources.generators.YamlFiles;
import io.numaresources.render.exporter.ExporterPermissions;
import io.numaresources.render.exporter.ExporterRenderContext;
import io.numaresources.render.scheduler.SchedulerPermissions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The permissions in operator/, which the bundle repeats. */
class PermissionsTest {
    @Test
    void nothingIsAWildcardASecretAProxyOrAnEscalation() {
        assertThat(permissions(Stream.concat(rulesOf("ClusterRole"), rulesOf("Role"))))
                .isNotEmpty()
                .noneMatch(right -> right.matches(".*(\\*|secrets|proxy|exec|escalate|impersonate).*|bind .*"));
    }

    @Test
    void theOperatorHoldsEveryRightThatItGrants() {
        var renderContext = new ExporterRenderContext(
                "n", "i", false, new Platform("v1.34.3", Set.of(), List.of()), List.of(), List.of());
        Stream<PolicyRule> exporter = ExporterPermissions.render(renderContext).stream()
                .filter(ClusterRole.class::isInstance)
                .flatMap(role -> ((ClusterRole) role).getRules().stream());

        assertThat(permissions(rulesOf("ClusterRole")
                        .filter(rule -> rule.getResourceNames().isEmpty())))
                .containsAll(permissions(Stream.concat(exporter, SchedulerPermissions.all().stream())));
    }

    @Test
    void theSecurityPageNamesEveryResource() throws IOException {
        assertThat(Files.readString(Path.of("docs/security.md")))
                .contains(Stream.concat(rulesOf("ClusterRole"), rulesOf("Role"))
                        .flatMap(rule -> rule.getResources().stream())
                        .map(resource -> "`" + resource + "`")
                        .distinct()
                        .toList());
    }

    private static Stream<PolicyRule> rulesOf(String kind) {
        return YamlFiles.readAll(Path.of("operator")).stream()
                .filter(object -> object.path("kind").asText().equals(kind))
                .flatMap(role -> role.get("rules").valueStream())
                .map(rule -> YamlFiles.MAPPER.convertValue(rule, PolicyRule.class));
    }

    private static List<String> permissions(Stream<PolicyRule> rules) {
        return rules.flatMap(rule -> rule.getApiGroups().stream()
                        .flatMap(group -> rule.getResources().stream()
                                .flatMap(resource ->
                                        rule.getVerbs().stream().map(verb -> verb + " " + group + "/" + resource))))
                .toList();
    }
}
