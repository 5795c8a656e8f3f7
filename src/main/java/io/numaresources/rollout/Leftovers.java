package io.numaresources.rollout;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.numaresources.compat.Settings;
import io.numaresources.render.scheduler.Revision;
import io.numaresources.render.scheduler.SchedulerNames;
import io.numaresources.render.scheduler.SchedulerObjects;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Finds what to delete: what earlier stages and revisions have left behind, and a leader that is in the way. */
final class Leftovers {
    private Leftovers() {}

    static List<HasMetadata> beside(List<HasMetadata> wanted, Situation situation, State state) {
        Observed observed = situation.observed;
        List<HasMetadata> existing = new ArrayList<>();
        Stream.<HasMetadata>concat(
                        observed.jobs().stream(), observed.configMaps().stream().filter(map -> !isInUse(map, observed)))
                .filter(object -> object.hasOwnerReferenceFor(observed.resource()))
                .forEach(existing::add);
        existing.add(SchedulerObjects.disruptionBudget(observed.site()));
        Leadership.uselessLeader(observed).ifPresent(existing::add);
        // A trial's pod would make its lease again while it lives.
        if (observed.pods().stream()
                .noneMatch(pod -> SchedulerNames.TRIAL.equals(
                        pod.getMetadata().getLabels().get(SchedulerNames.APP)))) {
            observed.lease(Settings.TRIAL_NAME).ifPresent(existing::add);
        }
        if (observed.deployment() != null && situation.running(state).isEmpty()) {
            existing.add(observed.deployment());
        }
        boolean inherited =
                situation.find(state.lastGood()).filter(Revision::inherited).isPresent();
        return existing.stream()
                .filter(object -> !(inherited && object.getMetadata().getName().equals(SchedulerNames.CONFIG)))
                .filter(object -> wanted.stream().noneMatch(other -> isSame(object, other)))
                .toList();
    }

    /** A scheduler pod that is being replaced may still restart, and must find its configuration then. */
    private static boolean isInUse(ConfigMap map, Observed observed) {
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
