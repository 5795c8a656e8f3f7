package io.numaresources.topology;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A pod that the kubelet lists.
 *
 * @param uid null while the exporter cannot tell which pod of the API this is
 * @param mirrored whether it is a static pod, and the uid that of its mirror
 * @param unlisted null when the pod has no init containers, or when the exporter did not see it admitted
 * @param readmitted whether the kubelet has restarted since the last of the pod's containers started
 */
public record ListedPod(
        PodName name,
        @Nullable String uid,
        boolean mirrored,
        Holding listed,
        @Nullable Unlisted unlisted,
        boolean readmitted) {

    public ListedPod(
            PodName name, @Nullable String uid, boolean mirrored, Holding listed, @Nullable Unlisted unlisted) {
        this(name, uid, mirrored, listed, unlisted, false);
    }

    /** What init containers hold, which the kubelet does not list. */
    public record Unlisted(Holding forLife, List<Holding.MemoryBlock> untilStarted) {
        public static final Unlisted NOTHING = new Unlisted(Holding.NOTHING, List.of());

        public Unlisted {
            untilStarted = List.copyOf(untilStarted);
        }
    }

    public ListedPod with(Unlisted known) {
        return new ListedPod(name, uid, mirrored, listed, known, readmitted);
    }

    public ListedPod asReadmitted() {
        return new ListedPod(name, uid, mirrored, listed, unlisted, true);
    }

    /** All that the pod is known to hold once its init containers are done. */
    public Holding running() {
        return unlisted == null
                ? listed
                : new Holding(
                        listed.cpus().plus(unlisted.forLife().cpus()),
                        joined(listed.memory(), unlisted.forLife().memory()),
                        joined(listed.devices(), unlisted.forLife().devices()));
    }

    /** All that the pod is known to hold until then. */
    public Holding starting() {
        Holding running = running();
        return unlisted == null
                ? running
                : new Holding(running.cpus(), joined(running.memory(), unlisted.untilStarted()), running.devices());
    }

    private static <T> List<T> joined(List<T> first, List<T> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}
