package io.numaresources.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.numaresources.kubelet.pod.PodInfo;
import java.time.Duration;
import java.util.List;
import java.util.Locale;

/**
 * Faults under churn, one after another, with a line of figures for each. After each, no pod may have been rejected or
 * lost, none that fits may wait, and status must have told the truth.
 */
final class FaultRun {
    private static final Duration FILLING = Duration.ofSeconds(8);
    private static final Duration BEFORE = Duration.ofSeconds(3);
    /** A kubelet takes a moment to notice a dead container, and until then all looks healthy. */
    private static final Duration AFTER = Duration.ofSeconds(5);

    /** The warnings that mixed nodes never lose. */
    private static final List<String> SETTINGS = List.of("PolicyNone", "MemoryManagerOff", "SettingsDiffer");

    private static final String ROW = "%-22s %6s %8s %6s %13s %12s %12s %11s%n";

    private final Lab lab;
    private final Workloads pods;
    private final Churn churn;
    private final StringBuilder summary = new StringBuilder();

    FaultRun(Lab lab, Workloads pods, long seed) {
        this.lab = lab;
        this.pods = pods;
        churn = new Churn(lab, pods, seed);
    }

    void through(List<Fault> faults) {
        Stack.awaitHealthy(lab, SETTINGS::contains);
        churn.during(() -> pass(FILLING));
        summary.append(ROW.formatted(
                "Fault", "Pods", "Running", "Wait", "No scheduler", "Node closed", "No operator", "Status lag"));
        try (var audit = new StatusAudit(lab)) {
            faults.forEach(fault -> endure(fault, audit));
        } finally {
            System.out.print(summary);
        }
        Stack.awaitHealthy(lab, SETTINGS::contains);
        System.out.printf(
                "%d pods through %d faults: none refused, lost or left waiting.%n", churn.created(), faults.size());
    }

    private void endure(Fault fault, StatusAudit audit) {
        System.out.println("    fault: " + fault);
        int before = churn.created();
        churn.during(() -> {
            pass(BEFORE);
            fault.strike(lab, churn);
            pass(AFTER);
            Stack.awaitHealthy(lab, _ -> true);
        });
        // It asks for nothing, so it shows on a full cluster too that the scheduler binds and the node is open.
        pods.place(
                "witness",
                "1",
                Workloads.on(Fault.NODE)
                        .andThen(spec -> spec.getContainers().getFirst().setResources(null)));
        pods.forceDelete("witness");
        FreshLedger.awaitNothingWaitingFits(lab, pods.namespace());

        StatusAudit.Spells spells = audit.takeSpells();
        long running =
                pods.all().stream().filter(pod -> PodInfo.of(pod).isLive()).count();
        summary.append(ROW.formatted(
                fault.name().toLowerCase(Locale.ROOT).replace('_', ' '),
                churn.created() - before,
                running,
                pods.all().size() - running,
                seconds(spells.noScheduler),
                seconds(spells.nodeClosed),
                seconds(spells.noOperator),
                seconds(spells.longestLag)));
        pods.assertNoneRejected();
        assertThat(churn.lost()).as("pods lost by the end of " + fault).isEmpty();
        assertThat(audit.untruths()).as("status during " + fault).isEmpty();
        assertThat(running).isPositive();
    }

    private static String seconds(Duration spell) {
        return Math.round(spell.toMillis() / 1e3) + " s";
    }

    private static void pass(Duration time) {
        try {
            Thread.sleep(time);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }
}
