package io.numaresources.rollout;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.rbac.ClusterRole;
import io.numaresources.api.NUMAResourcesScheduler;
import io.numaresources.api.SchedulerStatus;
import io.numaresources.compat.SchedulerSpecs;
import io.numaresources.generators.YamlFiles;
import io.numaresources.render.scheduler.Revision;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What an earlier operator left in the cluster. */
class StoredStatusTest {
    private final List<? extends JsonNode> stored = YamlFiles.read(Path.of("src/test/resources/stored/scheduler.yaml"));
    private final NUMAResourcesScheduler resource =
            SchedulerSpecs.YAML.convertValue(stored.getFirst(), NUMAResourcesScheduler.class);

    @Test
    void everyFieldOfItsStatusIsRead() {
        assertThat(SchedulerSpecs.YAML.unmarshal(SchedulerSpecs.YAML.asJson(resource.getStatus()), JsonNode.class))
                .isEqualTo(stored.getFirst().get("status"));
    }

    @Test
    void itsRevisionsRunUntilOneWithTodaysPermissionsHasPassedTheGate() {
        SchedulerStatus before = resource.getStatus();
        World world = new World();
        world.resource = resource;
        stored.stream()
                .skip(1)
                .forEach(map -> world.objects.add(SchedulerSpecs.YAML.convertValue(map, ConfigMap.class)));
        world.image("bad:1", "4.21").crashingOn("");

        world.settle();

        assertThat(world.status().lastGoodRevision()).isEqualTo(before.lastGoodRevision());
        assertThat(world.status().previousRevision()).isEqualTo(before.previousRevision());
        assertThat(Revision.labelOf(world.deployment()))
                .contains(before.lastGoodRevision().name());
        assertThat(world.condition("Degraded")).isEqualTo("True/RolledBack");

        world.spec("logLevel: Debug").settle();

        assertThat(world.status().previousRevision()).isEqualTo(before.lastGoodRevision());
        assertThat(world.all(ClusterRole.class).getFirst().toString()).contains("resourceclaims/binding");
    }
}
