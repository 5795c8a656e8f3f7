package io.numaresources.placement;

import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * Words the reasons for which nodes were passed over. kube-scheduler joins every distinct text into the pod's message
 * and retries the pod when that changes, so texts are few and stable: numbers go to the closest node alone.
 */
public final class Rejections {
    private static final Comparator<Map.Entry<String, Fit.Waits>> CLOSEST_FIRST =
            Comparator.<Map.Entry<String, Fit.Waits>>comparingDouble(
                            entry -> entry.getValue().shortfall())
                    .thenComparing(Map.Entry::getKey);

    private Rejections() {}

    public static Optional<Map.Entry<String, Fit.Waits>> closest(Map<String, Fit.Waits> byNode) {
        return byNode.entrySet().stream().min(CLOSEST_FIRST);
    }

    /** A text for each node. One node also stands for each reason that is not a lack of room. */
    public static Map<String, String> texts(Map<String, Fit.Waits> byNode) {
        Map<String, String> texts = HashMap.newHashMap(byNode.size());
        var spokesmen = new HashMap<String, Map.Entry<String, Fit.Waits>>();
        for (var entry : byNode.entrySet()) {
            Fit.Waits waits = entry.getValue();
            texts.put(entry.getKey(), waits.summary());
            spokesmen.merge(
                    waits.kind() == Fit.Waits.Kind.NO_ROOM ? "" : waits.reason(),
                    entry,
                    (one, other) -> CLOSEST_FIRST.compare(one, other) <= 0 ? one : other);
        }
        spokesmen
                .values()
                .forEach(entry -> texts.put(
                        entry.getKey(),
                        "node (" + entry.getKey() + "): "
                                + entry.getValue().detail().get()));
        return texts;
    }
}
