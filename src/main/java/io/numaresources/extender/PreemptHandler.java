package io.numaresources.extender;

import io.numaresources.scheduling.cache.SchedulerCache;
import io.numaresources.scheduling.planning.Applicant;
import io.numaresources.scheduling.planning.GangLabel;
import io.numaresources.scheduling.planning.Placement;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The extender's preempt verb: answers with the one node, and the victims there, that get the pod admitted most cheaply. */
record PreemptHandler(SchedulerCache cache, Planning planning, BooleanSupplier mayEvict, InstantSource clock) {
    private static final ExtenderApi.Approved NOBODY = new ExtenderApi.Approved(Map.of());

    ExtenderApi.Approved preempt(ExtenderApi.Preemption request) {
        if (!mayEvict.getAsBoolean()) {
            return NOBODY;
        }
        Applicant applicant = Applicant.of(request.pod(), cache.facts(request.pod()));
        Map<String, Set<String>> proposed = request.victims().entrySet().stream()
                .collect(Collectors.toMap(Map.Entry::getKey, node -> uids(node.getValue())));
        Instant now = clock.instant();
        GangLabel gang = applicant.details().gang();
        if (gang != null && planning.gangs().notePreemption(applicant, gang, proposed, now)) {
            return NOBODY;
        }
        return planning.preemptions()
                .answer(applicant, proposed, now)
                .map(PreemptHandler::approved)
                .orElse(NOBODY);
    }

    /** Go writes an empty list as null. */
    private static Set<String> uids(ExtenderApi.Victims victims) {
        return Stream.ofNullable(victims.pods())
                .flatMap(List::stream)
                .map(ExtenderApi.Victim::uid)
                .collect(Collectors.toUnmodifiableSet());
    }

    private static ExtenderApi.Approved approved(Placement placement) {
        List<ExtenderApi.Victim> victims = placement.victimPods().stream()
                .map(victim -> new ExtenderApi.Victim(victim.uid()))
                .toList();
        return new ExtenderApi.Approved(Map.of(
                placement.node(),
                new ExtenderApi.Victims(victims, placement.cost().violations())));
    }
}
