package io.numaresources.kubelet.pod;

import io.fabric8.kubernetes.api.model.Pod;
import io.numaresources.api.Names;
import io.numaresources.k8s.LabelSelectors;
import io.numaresources.k8s.PodName;
import java.time.Instant;
import java.util.Comparator;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The fields of a pod that scheduling reads.
 *
 * @param node where it is bound or, while it is {@link Stage#PENDING}, nominated; empty for neither
 * @param since when it was bound, or else created, to the second and by the API server's clock
 * @param observed when it was seen to be bound or rejected, by our own clock; without a watch, the same as {@code since}
 * @param rejection the kubelet's reason, if it rejected the pod
 */
public record PodInfo(
        PodName name,
        String uid,
        String node,
        String scheduler,
        PodDemand demand,
        int priority,
        Stage stage,
        boolean terminating,
        Role role,
        Set<Trait> traits,
        PodMetadata metadata,
        Instant since,
        Instant observed,
        @Nullable String rejection) {

    public static final Comparator<PodInfo> OLDEST_FIRST =
            Comparator.comparing(PodInfo::since).thenComparing(PodInfo::name);

    public static final Comparator<PodInfo> MOST_IMPORTANT_FIRST =
            Comparator.comparingInt(PodInfo::priority).reversed().thenComparing(OLDEST_FIRST);

    /** The kubelet follows this with the name of a resource. */
    public static final String OUT_OF = "OutOf";

    public static final Set<String> REJECTION_REASONS = Set.of(
            "TopologyAffinityError",
            "SMTAlignmentError",
            "UnexpectedAdmissionError",
            "EmptyPodSharedPoolError",
            "PodLevelResourcesNotSupported",
            OUT_OF);

    /** Our binds set this annotation to the pod's uid, which whoever creates a pod with a nodeName cannot know. */
    public static final String BOUND_ANNOTATION = Names.PREFIX + "bound";

    public enum Trait {
        /** Its restart policy lets it end by itself, as a Job's pod does. */
        RUNS_TO_COMPLETION,
        BOUND_BY_US,
        /** It belongs to a DaemonSet, and so to its node. */
        DAEMON,
        /** Its scheduler has tried it, and found no node. */
        UNSCHEDULABLE
    }

    public enum Stage {
        PENDING,
        /** It has a node, whose kubelet has not answered. */
        BOUND,
        /** Admitted, with init containers that may still hold memory. */
        ADMITTED,
        STARTED,
        FINISHED;

        public boolean isAdmitted() {
            return this == ADMITTED || this == STARTED;
        }
    }

    public enum Role {
        WORKLOAD,
        /** We have sent its bind, and the API does not show it bound. */
        RESERVATION,
        /** It stands for a static pod. */
        MIRROR,
        /** It is labelled as an exporter, and Ready. */
        READY_EXPORTER
    }

    public static PodInfo of(Pod pod) {
        return of(pod, UnaryOperator.identity());
    }

    /** A pending pod of which nothing else is known. */
    public static PodInfo pending(PodDemand demand) {
        return new PodInfo(
                new PodName("", ""),
                "",
                "",
                "",
                demand,
                0,
                Stage.PENDING,
                false,
                Role.WORKLOAD,
                Set.of(),
                PodMetadata.NONE,
                Instant.EPOCH,
                Instant.EPOCH,
                null);
    }

    /** Like {@link #of(Pod)}, and lets equal demands be shared. */
    public static PodInfo of(Pod pod, UnaryOperator<PodDemand> shared) {
        return PodInfoReader.read(pod, shared);
    }

    /** These facts, dated by when we first saw the pod, its bind or its rejection. One from a list keeps its own date. */
    public PodInfo observedAfter(@Nullable PodInfo namesake, Instant now, boolean listed) {
        if (namesake == null || !namesake.uid.equals(uid)) {
            return observedAt(listed && since.isBefore(now) ? since : now);
        }
        PodInfo pod = after(namesake);
        boolean news = (namesake.stage == Stage.PENDING && pod.stage != Stage.PENDING)
                || (namesake.rejection == null && pod.rejection != null);
        return pod.observedAt(news ? now : namesake.observed);
    }

    /** The pod as it will be once a bind has succeeded. */
    public PodInfo boundTo(String target, Instant now) {
        Draft pod = afresh(target, Stage.BOUND);
        pod.role = Role.RESERVATION;
        pod.since = now;
        pod.observed = now;
        return pod.build();
    }

    /** The pending pod with room kept for it on a node, against pods of up to this priority. */
    public PodInfo nominatedTo(String target, int against) {
        Draft pod = afresh(target, Stage.PENDING);
        pod.priority = against;
        return pod.build();
    }

    public PodInfo asTerminating() {
        var pod = new Draft(this);
        pod.terminating = true;
        return pod.build();
    }

    /**
     * These facts in the light of the same pod's earlier ones. A restarted kubelet that turns a running pod away may
     * wipe its status, which then reads as if it had never been admitted.
     */
    public PodInfo after(@Nullable PodInfo earlier) {
        if (earlier == null || !earlier.uid.equals(uid) || earlier.stage == Stage.PENDING) {
            return this;
        }

        boolean wasAdmitted = earlier.stage != Stage.BOUND && earlier.rejection == null;
        var pod = new Draft(this);
        pod.stage = stage == Stage.BOUND && earlier.stage.isAdmitted() ? earlier.stage : stage;
        // The traits stay, as our annotation counts only if it came with the bind.
        pod.traits = earlier.traits;
        pod.rejection = wasAdmitted ? null : rejection;
        return pod.build();
    }

    public PodInfo observedAt(Instant time) {
        var pod = new Draft(this);
        pod.observed = time;
        return pod.build();
    }

    public boolean has(Trait trait) {
        return traits.contains(trait);
    }

    /** The pod as it will be once it has been evicted. */
    public PodInfo finished() {
        Draft pod = afresh(node, Stage.FINISHED);
        pod.terminating = true;
        return pod.build();
    }

    public boolean isServingExporter() {
        return role == Role.READY_EXPORTER && isLive() && !terminating;
    }

    /** Whether it takes room on its node. */
    public boolean isLive() {
        return stage != Stage.PENDING && stage != Stage.FINISHED;
    }

    /** Whether it has been deleted, and still takes room. */
    public boolean isEnding() {
        return terminating && isLive();
    }

    /** Whether the zone anti-affinity of either pod selects the other. */
    public boolean repels(PodInfo other) {
        return (selects(other) || other.selects(this)) && !uid.equals(other.uid);
    }

    public boolean selects(PodInfo other) {
        return metadata.policy().antiAffinity() != null
                && name.namespace().equals(other.name.namespace())
                && LabelSelectors.matches(metadata.policy().antiAffinity(), other.metadata.labels());
    }

    /** A pending pod like this one, for a plan or a simulation. Its name is its uid too. */
    public PodInfo another(String newName, Set<Trait> newTraits) {
        Draft pod = afresh("", Stage.PENDING);
        pod.name = new PodName(name.namespace(), newName);
        pod.uid = pod.name.toString();
        pod.role = Role.WORKLOAD;
        pod.traits = newTraits;
        return pod.build();
    }

    /** The pod as it will be once it runs on the node. */
    public PodInfo runningOn(String target) {
        Draft pod = afresh(target, Stage.STARTED);
        pod.traits = has(Trait.DAEMON) ? Set.of(Trait.DAEMON) : Set.of();
        return pod.build();
    }

    /** Whether a drain would evict it. */
    public boolean isMovable() {
        return isLive()
                && !terminating
                && role == Role.WORKLOAD
                && !has(Trait.DAEMON)
                && !Names.hasExporterLabel(metadata.labels());
    }

    /** A draft of the pod at another node and stage, neither terminating nor rejected. */
    private Draft afresh(String target, Stage next) {
        var pod = new Draft(this);
        pod.node = target;
        pod.stage = next;
        pod.terminating = false;
        pod.rejection = null;
        return pod;
    }

    /** A mutable copy of a pod's fields, from which a changed pod is built. */
    public static final class Draft {
        public PodName name;
        public String uid;
        public String node;
        public String scheduler;
        public PodDemand demand;
        public int priority;
        public Stage stage;
        public boolean terminating;
        public Role role;
        public Set<Trait> traits;
        public PodMetadata metadata;
        public Instant since;
        public Instant observed;
        public @Nullable String rejection;

        public Draft(PodInfo pod) {
            name = pod.name;
            uid = pod.uid;
            node = pod.node;
            scheduler = pod.scheduler;
            demand = pod.demand;
            priority = pod.priority;
            stage = pod.stage;
            terminating = pod.terminating;
            role = pod.role;
            traits = pod.traits;
            metadata = pod.metadata;
            since = pod.since;
            observed = pod.observed;
            rejection = pod.rejection;
        }

        public PodInfo build() {
            return new PodInfo(
                    name,
                    uid,
                    node,
                    scheduler,
                    demand,
                    priority,
                    stage,
                    terminating,
                    role,
                    traits,
                    metadata,
                    since,
                    observed,
                    rejection);
        }
    }
}
