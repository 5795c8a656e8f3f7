package io.numaresources.render.scheduler;

import io.numaresources.api.GoDuration;
import io.numaresources.api.SchedulerImage;
import io.numaresources.compat.Capabilities;
import io.numaresources.compat.Checked;
import io.numaresources.compat.Compatibility;
import io.numaresources.compat.Fit;
import io.numaresources.compat.Problem;
import io.numaresources.compat.Settings;
import java.time.Duration;
import java.util.List;

/** Settings together with a probed image that can take them: all that a revision is rendered from. */
public record Candidate(Settings settings, SchedulerImage image, Fit fit, Site site) {
    public static Checked<Candidate> of(Settings settings, SchedulerImage image, Site site) {
        return switch (Compatibility.judge(settings, Capabilities.of(image), site.platform())) {
            case Checked.Accepted<Fit>(Fit fit) -> new Checked.Accepted<>(new Candidate(settings, image, fit, site));
            case Checked.Refused<Fit>(List<Problem> problems) -> new Checked.Refused<>(problems);
        };
    }

    public Revision revision() {
        return Revision.of(new Revision.Content(
                image,
                settings.schedulerName(),
                GoDuration.format(Duration.ofSeconds(settings.plugin().effectiveResyncSeconds())),
                fit.dedicatedInformer(),
                null,
                SchedulerConfig.live(this),
                SchedulerPod.live(this),
                SchedulerRights.clusterRules(fit.apis(), fit.permissions())));
    }

    /** Before Kubernetes 1.32 a scheduler does not retry a pod when only its status changes. */
    boolean wakesByAnnotation() {
        return fit.capabilities()
                        .kubernetes()
                        .orElse(fit.capabilities().release().kubernetes())
                < 32;
    }
}
