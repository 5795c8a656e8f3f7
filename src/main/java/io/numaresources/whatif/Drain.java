package io.numaresources.whatif;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonInclude;
import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.scheduling.planning.Applicant;
import io.numaresources.scheduling.planning.PodDetails;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What would become of the pods of some nodes if these were drained together.
 *
 * @param pods those in the way first
 */
public record Drain(List<String> nodes, boolean canDrain, List<Move> pods) {
    /**
     * A pod and its next place.
     *
     * @param to null if it would stay Pending, for this {@code reason}
     * @param heldBy why it cannot be evicted
     */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Move(
            String pod,
            String from,
            @Nullable String to,
            List<Integer> zones,
            @Nullable String reason,
            @Nullable String heldBy,
            List<String> warnings,
            @JsonIgnore boolean hasController,
            @JsonIgnore boolean hasEmptyDir) {
        static Move of(Placer.Outcome outcome, Placer placer, ClusterFacts cluster) {
            Applicant before = Objects.requireNonNull(
                    cluster.pods().get(outcome.pod().pod().name()));
            PodInfo running = outcome.running();
            boolean hasController = !before.details().owner().isEmpty();
            boolean hasEmptyDir = before.details().has(PodDetails.Feature.EMPTY_DIR);
            var warnings = new ArrayList<String>();
            if (!hasController) {
                warnings.add("it has no controller, so a drain needs --force, and you must create it again");
            }
            if (hasEmptyDir) {
                warnings.add("its emptyDir is lost, so a drain needs --delete-emptydir-data");
            }
            if (before.pod().demand().needsAlignment()
                    && !cluster.settings()
                            .schedulerNames()
                            .contains(before.pod().scheduler())) {
                warnings.add("its scheduler does not check zones, and may pick a node that rejects it");
            }
            if (before.pod().demand().hasDraClaims()) {
                warnings.add("its DRA claims are not checked");
            }
            before.constraints().claims().stream()
                    .filter(claim -> cluster.nodeRules()
                            .volumes()
                            .termsOf(before.pod(), claim)
                            .isEmpty())
                    .forEach(claim -> warnings.add(
                            "the volume of its claim %s is not known, and may tie it to its node".formatted(claim)));
            return new Move(
                    before.pod().name().toString(),
                    before.pod().node(),
                    running == null ? null : running.node(),
                    running == null
                            ? List.of()
                            : placer.sandbox.zonesOf(running).stream().boxed().toList(),
                    outcome.reason(),
                    cluster.index()
                            .budgets()
                            .holding(before.pod(), before.details())
                            .orElse(null),
                    warnings,
                    hasController,
                    hasEmptyDir);
        }

        public boolean goes() {
            return to != null && heldBy == null;
        }
    }

    public static Drain of(ClusterFacts cluster, Set<String> nodes) {
        var placer = new Placer(cluster);
        List<Applicant> pods = nodes.stream()
                .sorted()
                .flatMap(node -> placer.movable(node).stream())
                .toList();
        pods.forEach(pod -> {
            var _ = placer.lift(pod.pod().name());
        });
        List<Move> moves = placer.placeAll(pods, node -> !nodes.contains(node), true).stream()
                .map(outcome -> Move.of(outcome, placer, cluster))
                .sorted(Comparator.comparing(Move::goes).thenComparing(Move::pod))
                .toList();
        return new Drain(nodes.stream().sorted().toList(), moves.stream().allMatch(Move::goes), moves);
    }
}
