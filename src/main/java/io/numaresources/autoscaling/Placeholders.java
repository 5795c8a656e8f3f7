package io.numaresources.autoscaling;

import io.fabric8.kubernetes.api.model.Pod;
import io.numaresources.k8s.NodeSummary;
import io.numaresources.k8s.PodName;
import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.scheduling.NodeFilter;
import io.numaresources.scheduling.planning.Applicant;
import io.numaresources.whatif.ClusterFacts;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The planner of placeholder pods. It remembers how long each pod has waited and how many nodes came for it, and is for one thread. */
public final class Placeholders {
    static final int MOST_AT_ONCE = 50;

    /** After so many new nodes have turned a pod away, more would too. */
    static final int MOST_ROUNDS = 3;

    private static final Duration ROUNDS_FORGOTTEN = Duration.ofMinutes(30);

    /** A report or a preemption often ends a wait within this time. */
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    /** An autoscaler must have time to see a placeholder before it is replaced. */
    private static final Duration LEAST_LIFE = Duration.ofSeconds(30);

    /** Each kind of pod takes a verdict on every node. */
    private static final int MOST_KINDS = 100;

    /** Cluster Autoscaler adds no node for a pod of lower priority. */
    private static final int EXPENDABLE_BELOW = -10;

    /**
     * What to do now.
     *
     * @param delete names of placeholders
     * @param waiting the pods for which a node is wanted
     * @param givenUp those for which no more is asked
     */
    public record Plan(
            List<Pod> create,
            List<String> delete,
            Set<String> excludedNodes,
            List<PodName> waiting,
            List<PodName> givenUp) {}

    private static final class History {
        final Instant since;
        Instant lastAsked = Instant.MAX;
        int rounds;

        History(Instant since) {
            this.since = since;
        }
    }

    private final String image;
    private final Map<String, History> histories = new HashMap<>();

    /** When each kind of pod was last found to have no shortage. */
    private final Map<List<Object>, Instant> cleared = new HashMap<>();

    public Placeholders(String image) {
        this.image = image;
    }

    /** Whether a placeholder could stand for the pod. It cannot copy a DRA claim, or an affinity to other pods. */
    public static boolean mayStandFor(Applicant pod) {
        PodInfo facts = pod.pod();
        return facts.stage() == PodInfo.Stage.PENDING
                && facts.has(PodInfo.Trait.UNSCHEDULABLE)
                && facts.node().isEmpty()
                && !facts.terminating()
                && !facts.has(PodInfo.Trait.DAEMON)
                && facts.priority() >= EXPENDABLE_BELOW
                && facts.metadata().policy().fault() == null
                && pod.constraints().affinity().isEmpty()
                && !facts.demand().hasDraClaims();
    }

    /** With no autoscaler it only tells which pods one would help. {@code existing} are our placeholders. */
    public Plan plan(
            Collection<Applicant> pending,
            Collection<PodInfo> existing,
            Optional<Autoscaler> autoscaler,
            ClusterFacts cluster) {
        Instant now = cluster.now();
        histories.keySet().retainAll(pending.stream().map(Applicant::uid).collect(Collectors.toSet()));
        var stale = new HashSet<>(existing);
        var create = new ArrayList<Pod>();
        var excluded = new HashSet<String>();
        var waiting = new ArrayList<PodName>();
        var givenUp = new ArrayList<PodName>();
        for (ZoneShortage shortage : shortages(pending, cluster)) {
            History history =
                    Objects.requireNonNull(histories.get(shortage.pod().uid()));
            if (history.rounds > 0 && history.lastAsked.plus(ROUNDS_FORGOTTEN).isBefore(now)) {
                history.rounds = 0;
            }
            boolean newRound = shortage.misleading().stream()
                    .anyMatch(node -> node.created().isAfter(history.lastAsked));
            if (history.rounds + (newRound ? 1 : 0) >= MOST_ROUNDS) {
                history.rounds = MOST_ROUNDS;
                givenUp.add(shortage.pod().pod().name());
                continue;
            }
            waiting.add(shortage.pod().pod().name());
            // It goes before the pod takes the new node's room, or the autoscaler would add another for it.
            if (autoscaler.isEmpty() || shortage.nodeIsComing() || waiting.size() > MOST_AT_ONCE) {
                continue;
            }
            shortage.misleading().forEach(node -> excluded.add(node.name()));
            Pod wanted = PlaceholderPod.of(shortage, cluster.nodeRules().volumes(), autoscaler.get(), image);
            Optional<PodInfo> current = existing.stream()
                    .filter(own -> own.stage() == PodInfo.Stage.PENDING
                            && shortage.pod()
                                    .uid()
                                    .equals(own.metadata().labels().get(PlaceholderPod.LABEL)))
                    .filter(own -> own.name().name().equals(wanted.getMetadata().getName())
                            || own.observed().plus(LEAST_LIFE).isAfter(now))
                    .findAny();
            if (current.isPresent()) {
                stale.remove(current.get());
            } else {
                create.add(wanted);
                history.rounds += newRound ? 1 : 0;
                history.lastAsked = now;
            }
        }
        return new Plan(create, stale.stream().map(own -> own.name().name()).toList(), excluded, waiting, givenUp);
    }

    private List<ZoneShortage> shortages(Collection<Applicant> pending, ClusterFacts cluster) {
        var nodeFilter = new NodeFilter(cluster.cache(), cluster.settings());
        Instant now = cluster.now();
        List<Applicant> due = pending.stream()
                .filter(pod -> nodeFilter.schedulerNames().contains(pod.pod().scheduler()))
                .filter(pod -> !histories
                        .computeIfAbsent(pod.uid(), _ -> new History(now))
                        .since
                        .plus(PATIENCE)
                        .isAfter(now))
                .sorted(Comparator.comparing(Applicant::pod, PodInfo.MOST_IMPORTANT_FIRST))
                .toList();
        Function<Applicant, List<Object>> kindOf = pod -> List.of(
                cluster.cache().podIndex().kindOf(pod.pod()),
                pod.constraints(),
                pod.pod().name().namespace());
        var kinds = new LinkedHashMap<List<Object>, Applicant>();
        due.forEach(pod -> kinds.putIfAbsent(kindOf.apply(pod), pod));
        cleared.keySet().retainAll(kinds.keySet());
        List<NodeSummary> nodes = due.isEmpty() ? List.of() : cluster.cache().nodes();
        var found = new HashMap<List<Object>, ZoneShortage>();
        // The kinds that no node would help take turns, so that they cannot crowd out the others.
        kinds.entrySet().stream()
                .sorted(Comparator.comparing(kind -> cleared.getOrDefault(kind.getKey(), Instant.MIN)))
                .limit(MOST_KINDS)
                .toList()
                .forEach(kind -> {
                    Optional<ZoneShortage> shortage = ZoneShortage.of(kind.getValue(), nodes, cluster, nodeFilter);
                    shortage.ifPresent(known -> found.put(kind.getKey(), known));
                    cleared.compute(kind.getKey(), (_, _) -> shortage.isPresent() ? null : now);
                });
        return due.stream()
                .flatMap(pod -> Stream.ofNullable(found.get(kindOf.apply(pod))).map(shortage -> shortage.of(pod)))
                .toList();
    }
}
