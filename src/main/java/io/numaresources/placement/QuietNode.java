package io.numaresources.placement;

import io.numaresources.admission.NodeFit;
import io.numaresources.admission.Parcels;
import io.numaresources.admission.ZoneRoom;
import io.numaresources.admission.ZoneRoom.Glance;
import java.time.Instant;
import java.util.Map;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * A node whose verdicts depend on a pod's demand alone until it next changes, with what is needed to score most pods
 * at a glance.
 */
final class QuietNode {
    final NodeSnapshot snapshot;
    final Load load;

    /** Null if the node is closed to some pods. */
    private final @Nullable ZoneRoom room;

    private final NodeLedger ledger;
    private final Map<String, Long> left;

    private final boolean restartKills;
    private final int largestRunning;

    QuietNode(NodeSnapshot snapshot, NodeLedger ledger, Scorer scorer, Instant now) {
        this.snapshot = snapshot;
        this.ledger = ledger;
        load = scorer.load(ledger);
        NodeInputs inputs = ledger.inputs();
        room = ledger.closure(now).isEmpty() ? ledger.room() : null;
        left = NodeFit.left(inputs.node().allocatable(), ledger.requested());

        restartKills = ledger.expected()
                .filter(state -> RestartSurvival.isAffected(inputs, state))
                .isPresent();
        largestRunning = restartKills
                ? RestartSurvival.largestRunning(
                        inputs, ledger.expected().orElseThrow().machine())
                : 0;
    }

    /** Empty where only a full verdict can tell. */
    OptionalInt glance(Parcels pod, Scorer scorer) {
        if (room == null || !ledger.countsSuffice(pod.demand())) {
            return OptionalInt.empty();
        }
        if (!NodeFit.fits(left, pod.demand())) {
            return OptionalInt.of(Placer.WAITS);
        }
        if (!pod.demand().needsAlignment() && pod.demand().podLevel() == null) {
            return OptionalInt.of(Scorer.NO_POLICY);
        }
        Glance glance = room.glance(pod);
        if (!(glance instanceof Glance.Admitted admitted)) {
            return glance == Glance.Other.REFUSED ? OptionalInt.of(Placer.WAITS) : OptionalInt.empty();
        }
        if (admitted.zones().isEmpty()) {
            return OptionalInt.of(Scorer.NO_POLICY);
        }
        return restartKills && !RestartSurvival.allSurvive(largestRunning, pod.demand(), room.fewestFreeCpusAfter(pod))
                ? OptionalInt.empty()
                : OptionalInt.of(scorer.score(room, pod, admitted.zones(), true, true));
    }
}
