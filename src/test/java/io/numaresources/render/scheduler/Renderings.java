package io.numaresources.render.scheduler;

import io.numaresources.compat.SchedulerSpecs;
import io.numaresources.compat.SchedulerVersion;
import io.numaresources.rollout.OfflineCheck;
import java.util.Optional;

final class Renderings {
    private Renderings() {}

    static RevisionInputs candidate(String spec, String image, String server) {
        return candidate(spec, image, server, false);
    }

    static RevisionInputs candidate(String spec, String image, String server, boolean openShift) {
        var assumed = new OfflineCheck.Assumptions(
                Optional.of(server), SchedulerVersion.fromTag(image), openShift, "numa", "example.com/operator:1");
        return OfflineCheck.of(SchedulerSpecs.resource("imageSpec: 'example.com/scheduler:1', " + spec), assumed)
                .candidate()
                .orElseThrow();
    }
}
