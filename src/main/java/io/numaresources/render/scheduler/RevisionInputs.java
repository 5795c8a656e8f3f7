package io.numaresources.render.scheduler;

import io.numaresources.api.ExtenderSettings;
import io.numaresources.api.SchedulerImage;
import io.numaresources.compat.Capabilities;
import io.numaresources.compat.CheckResult;
import io.numaresources.compat.Compatibility;
import io.numaresources.compat.ImageConfiguration;
import io.numaresources.compat.RolloutProblem;
import io.numaresources.compat.SchedulerSettings;
import io.numaresources.k8s.GoDuration;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;

/** Settings together with a probed image that can take them: all that a revision is rendered from. */
public record RevisionInputs(
        SchedulerSettings settings,
        SchedulerImage image,
        ImageConfiguration fit,
        SchedulerRenderContext renderContext) {
    public static CheckResult<RevisionInputs> of(
            SchedulerSettings settings, SchedulerImage image, SchedulerRenderContext renderContext) {
        return switch (Compatibility.judge(settings, Capabilities.of(image), renderContext.platform())) {
            case CheckResult.Accepted<ImageConfiguration>(ImageConfiguration fit) ->
                new CheckResult.Accepted<>(new RevisionInputs(settings, image, fit, renderContext));
            case CheckResult.Rejected<ImageConfiguration>(List<RolloutProblem> problems) ->
                new CheckResult.Rejected<>(problems);
        };
    }

    public Revision revision() {
        return Revision.of(new Revision.Content(
                image,
                settings.schedulerName(),
                settings.profiles().isEmpty()
                        ? null
                        : settings.profiles().stream()
                                .map(ExtenderSettings.Profile::schedulerName)
                                .toList(),
                GoDuration.format(Duration.ofSeconds(settings.plugin().effectiveResyncSeconds())),
                fit.dedicatedInformer(),
                null,
                SchedulerConfig.live(this),
                SchedulerPod.live(this),
                SchedulerPermissions.clusterRules(fit.apis(), fit.permissions())));
    }

    /** Under the trial's lease the profiles have names that no workload uses. */
    List<ExtenderSettings.Profile> profilesUnder(String lease) {
        List<ExtenderSettings.Profile> all = settings.allProfiles();
        return !lease.equals(SchedulerSettings.TRIAL_NAME)
                ? all
                : IntStream.range(0, all.size())
                        .mapToObj(i -> new ExtenderSettings.Profile(
                                lease + (i == 0 ? "" : "-" + i),
                                all.get(i).strategy(),
                                all.get(i).resourceWeights()))
                        .toList();
    }

    /** Before Kubernetes 1.32 a scheduler does not retry a pod when only its status changes. */
    boolean wakesByAnnotation() {
        return kubernetes() < 32;
    }

    /** From Kubernetes 1.33 on, a scheduler with nothing else to do does not wait for an unschedulable pod's back-off. */
    boolean retriesEarly() {
        return kubernetes() >= 33;
    }

    ExtenderSettings.Preemption preemption() {
        // A plugin's filter comes before ours, so with one only kube-scheduler's own victims are known to satisfy it.
        if (Boolean.FALSE.equals(settings.plugin().preemption())
                || fit.capabilities().hasPlugin()) {
            return ExtenderSettings.Preemption.NOBODY;
        }
        return kubernetes() < 38 ? ExtenderSettings.Preemption.EXTENDER : ExtenderSettings.Preemption.KUBE_SCHEDULER;
    }

    private int kubernetes() {
        return fit.capabilities()
                .kubernetes()
                .orElse(fit.capabilities().release().kubernetes());
    }
}
