package io.numaresources.scheduling;

import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * The messages for the nodes that our filter turned down. kube-scheduler joins every distinct text into the pod's
 * message and retries the pod when that changes, so texts are few and stable: numbers go to the closest node alone.
 */
public final class FilterMessages {
    private static final Comparator<Map.Entry<String, FilterResult.Waits>> CLOSEST_FIRST =
            Comparator.<Map.Entry<String, FilterResult.Waits>>comparingDouble(
                            entry -> entry.getValue().shortfall())
                    .thenComparing(Map.Entry::getKey);

    private FilterMessages() {}

    public static Optional<Map.Entry<String, FilterResult.Waits>> closest(Map<String, FilterResult.Waits> byNode) {
        return byNode.entrySet().stream().min(CLOSEST_FIRST);
    }

    /** A text for each node with no numbers, so that it stays as it is while pods come and go. */
    public static Map<String, String> summaries(Map<String, FilterResult.Waits> byNode) {
        Map<String, String> texts = HashMap.newHashMap(byNode.size());
        byNode.forEach((node, waits) -> texts.put(node, waits.summary()));
        return texts;
    }

    /** A text for each node. One node also stands for each reason that is not a lack of room. */
    public static Map<String, String> texts(Map<String, FilterResult.Waits> byNode) {
        Map<String, String> texts = summaries(byNode);
        var detailed = new HashMap<String, Map.Entry<String, FilterResult.Waits>>();
        for (var entry : byNode.entrySet()) {
            FilterResult.Waits waits = entry.getValue();
            detailed.merge(
                    waits.lacksRoom() ? "" : waits.reason(),
                    entry,
                    (one, other) -> CLOSEST_FIRST.compare(one, other) <= 0 ? one : other);
        }
        detailed.values()
                .forEach(entry -> texts.put(
                        entry.getKey(),
                        "node (" + entry.getKey() + "): "
                                + entry.getValue().detail().get()));
        return texts;
    }
}
