package io.numaresources.render.scheduler;

import io.numaresources.compat.SchedulerVersion;
import io.numaresources.compat.Schedulers;
import io.numaresources.rollout.Forecast;
import java.util.Optional;

final class Renderings {
    private Renderings() {}

    static Candidate candidate(String spec, String image, String server) {
        return candidate(spec, image, server, false);
    }

    static Candidate candidate(String spec, String image, String server, boolean openShift) {
        var assumed = new Forecast.Assumptions(
                Optional.of(server), SchedulerVersion.fromTag(image), openShift, "numa", "example.com/operator:1");
        return Forecast.of(Schedulers.resource("imageSpec: 'example.com/scheduler:1', " + spec), assumed)
                .candidate()
                .orElseThrow();
    }
}
