package io.numaresources.health.exporters;

import static io.numaresources.health.Conditions.AVAILABLE;
import static io.numaresources.health.Conditions.DEGRADED;
import static io.numaresources.health.Conditions.PROGRESSING;
import static io.numaresources.health.Conditions.UPGRADEABLE;

import io.fabric8.kubernetes.api.model.Condition;
import io.numaresources.health.Conditions;
import io.numaresources.k8s.ShortText;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The conditions of NUMAResourcesOperator. With nothing to report, a reason is its condition's type and the message is
 * empty, as scripts written for OpenShift's operator expect.
 *
 * @param notes what is worth knowing and is no fault
 * @param awaitsNodes whether no group has a node yet
 */
public record ExporterConditions(
        List<ExporterProgress> daemonSets,
        List<DegradedCause> problems,
        List<String> notes,
        boolean awaitsNodes,
        List<String> pausedPools,
        boolean reconciliationPaused) {
    public static final String POOL_PAUSED = "MachineConfigPoolPaused";
    private static final String UPDATING = "DaemonSetIsUpdating";
    private static final String PAUSED = "ReconciliationPaused";

    public List<Condition> conditions() {
        Condition degraded = degraded();
        Condition progressing = progressing();
        Condition available = available(degraded);
        Condition upgradeable = Conditions.isTrue(available)
                ? Conditions.of(UPGRADEABLE, true, UPGRADEABLE, "")
                : available.edit().withType(UPGRADEABLE).build();
        Condition poolPaused = Conditions.of(
                POOL_PAUSED,
                !pausedPools.isEmpty(),
                POOL_PAUSED,
                pausedPools.isEmpty()
                        ? ""
                        : "Paused: %s. Exporters run there, but changes to the kubelets' settings wait."
                                .formatted(ShortText.some(pausedPools)));
        return List.of(available, upgradeable, progressing, degraded, poolPaused);
    }

    private Condition degraded() {
        List<DegradedCause> worstFirst = problems.stream()
                .distinct()
                .sorted(Comparator.comparing(DegradedCause::reason))
                .toList();
        return worstFirst.isEmpty()
                ? Conditions.of(DEGRADED, false, DEGRADED, "")
                : Conditions.of(
                        DEGRADED,
                        true,
                        worstFirst.getFirst().reason().name(),
                        joined(worstFirst.stream().map(DegradedCause::message)));
    }

    private Condition progressing() {
        if (reconciliationPaused) {
            return Conditions.of(
                    PROGRESSING,
                    false,
                    PAUSED,
                    "The spec is not being applied. Remove the pause-reconciliation annotation to resume.");
        }
        return unsettled().isEmpty()
                ? Conditions.of(PROGRESSING, false, PROGRESSING, "")
                : Conditions.of(PROGRESSING, true, UPDATING, unsettled());
    }

    private Condition available(Condition degraded) {
        int exporters = daemonSets.stream().mapToInt(ExporterProgress::desired).sum();
        boolean nowhereToPublish = degraded.getReason().equals(DegradedCause.Reason.TopologyApiUnusable.name());
        if ((exporters > 0 || (awaitsNodes && problems.isEmpty()))
                && unsettled().isEmpty()
                && !nowhereToPublish) {
            String ready = exporters == 1 ? "1 exporter is ready." : exporters + " exporters are ready.";
            return Conditions.of(AVAILABLE, true, AVAILABLE, joined(Stream.concat(Stream.of(ready), notes.stream())));
        }
        if (Conditions.isTrue(degraded)) {
            return Conditions.of(AVAILABLE, false, degraded.getReason(), degraded.getMessage());
        }
        return unsettled().isEmpty()
                ? Conditions.of(AVAILABLE, false, reconciliationPaused ? PAUSED : UPDATING, "No exporter runs.")
                : Conditions.of(AVAILABLE, false, UPDATING, unsettled());
    }

    private String unsettled() {
        return joined(
                daemonSets.stream().filter(progress -> !progress.settled()).map(ExporterProgress::describe));
    }

    private static String joined(Stream<String> sentences) {
        return sentences.collect(Collectors.joining(" "));
    }
}
