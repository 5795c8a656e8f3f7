package io.numaresources.whatif;

import io.numaresources.scheduling.gang.GangCensus;
import io.numaresources.scheduling.planning.GangLabel;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The rule that no member of a gang starts unless enough of them do. */
final class WholeGangs {
    private WholeGangs() {}

    /** The outcomes, with each gang that is short taken off its nodes again. */
    static List<Placer.Outcome> only(List<Placer.Outcome> outcomes, Placer placer, ClusterFacts cluster) {
        var result = new ArrayList<Placer.Outcome>();
        outcomes.stream()
                .collect(Collectors.groupingBy(
                        outcome -> Optional.ofNullable(outcome.pod().details().gang()),
                        LinkedHashMap::new,
                        Collectors.toList()))
                .forEach((gang, members) -> {
                    Optional<String> why = gang.flatMap(label -> shortfall(label, members, cluster));
                    why.ifPresent(_ -> placer.undo(members));
                    members.forEach(member ->
                            result.add(why.map(reason -> new Placer.Outcome(member.pod(), null, reason))
                                    .orElse(member)));
                });
        return result;
    }

    private static Optional<String> shortfall(GangLabel label, List<Placer.Outcome> members, ClusterFacts cluster) {
        int needed;
        try {
            needed = GangCensus.sizeOf(label, cluster.index())
                    - GangCensus.of(label.name(), cluster.settings().schedulerNames(), cluster.cache(), cluster.index())
                            .placed()
                            .size();
        } catch (IllegalArgumentException e) {
            // Its PodGroup may be created with it, and then all are taken to be needed.
            if (!label.podGroup() || label.size() != null) {
                return Optional.of(String.valueOf(e.getMessage()));
            }
            needed = members.size();
        }
        long fit = members.stream().filter(member -> member.running() != null).count();
        String cause = members.stream()
                .flatMap(member -> Stream.ofNullable(member.reason()))
                .findFirst()
                .map(reason -> "%d fit, and then: %s".formatted(fit, reason))
                .orElse("the file has " + members.size());
        return fit >= needed
                ? Optional.empty()
                : Optional.of("its gang %s needs %d pods at once; %s".formatted(label.name(), needed, cause));
    }
}
