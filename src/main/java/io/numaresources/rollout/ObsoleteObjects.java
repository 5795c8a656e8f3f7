package io.numaresources.rollout;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.numaresources.api.Defaults;
import io.numaresources.compat.SchedulerSettings;
import io.numaresources.render.scheduler.Revision;
import io.numaresources.render.scheduler.SchedulerNamePolicy;
import io.numaresources.render.scheduler.SchedulerNames;
import io.numaresources.render.scheduler.SchedulerObjects;
import io.numaresources.rollout.checks.SchedulerLeaderStatus;
import io.numaresources.rollout.state.RolloutState;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The objects to delete: what earlier stages and revisions have left behind, and a leader that is in the way. */
final class ObsoleteObjects {
    private ObsoleteObjects() {}

    static List<HasMetadata> beside(List<HasMetadata> wanted, RolloutContext context, RolloutState state) {
        ObservedState observed = context.observed;
        List<HasMetadata> existing = new ArrayList<>();
        Stream.<HasMetadata>concat(
                        observed.jobs().stream(), observed.configMaps().stream().filter(map -> !isInUse(map, observed)))
                .filter(object -> object.hasOwnerReferenceFor(observed.resource()))
                .forEach(existing::add);
        existing.add(SchedulerObjects.disruptionBudget(observed.renderContext()));
        existing.addAll(SchedulerNamePolicy.objects(observed.renderContext(), Defaults.SCHEDULER_NAME));
        SchedulerLeaderStatus.uselessLeader(observed).ifPresent(existing::add);
        // A trial's pod would make its lease again while it lives.
        if (observed.pods().stream()
                .noneMatch(pod -> SchedulerNames.TRIAL.equals(
                        pod.getMetadata().getLabels().get(SchedulerNames.APP)))) {
            observed.lease(SchedulerSettings.TRIAL_NAME).ifPresent(existing::add);
        }
        if (observed.deployment() != null && context.running(state).isEmpty()) {
            existing.add(observed.deployment());
        }
        boolean inherited =
                context.find(state.lastGood()).filter(Revision::inherited).isPresent();
        return existing.stream()
                .filter(object -> !(inherited && object.getMetadata().getName().equals(SchedulerNames.CONFIG)))
                .filter(object -> wanted.stream().noneMatch(other -> isSame(object, other)))
                .toList();
    }

    /** A scheduler pod that is being replaced may still restart, and must find its configuration then. */
    private static boolean isInUse(ConfigMap map, ObservedState observed) {
        return observed.schedulerPods().stream()
                .flatMap(pod -> pod.getSpec().getVolumes().stream())
                .anyMatch(volume -> volume.getConfigMap() != null
                        && map.getMetadata()
                                .getName()
                                .equals(volume.getConfigMap().getName()));
    }

    private static boolean isSame(HasMetadata one, HasMetadata other) {
        return one.getKind().equals(other.getKind())
                && one.getMetadata().getName().equals(other.getMetadata().getName());
    }
}
