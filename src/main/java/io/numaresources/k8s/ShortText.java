package io.numaresources.k8s;

import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The ways to keep a message short enough for a status or an Event. */
public final class ShortText {
    private static final int MOST_NAMED = 5;
    private static final String ELLIPSIS = "...";

    private ShortText() {}

    /** The first few names in their natural order, and how many more there are. */
    public static <T extends Comparable<T>> String some(Collection<T> names) {
        return first(MOST_NAMED, names.stream().sorted().toList(), Object::toString);
    }

    /** The texts of the first items, and how many more there are. */
    public static <T> String first(int most, List<T> items, Function<T, String> text) {
        String first = items.stream().limit(most).map(text).collect(Collectors.joining(", "));
        return items.size() > most ? "%s and %d more".formatted(first, items.size() - most) : first;
    }

    /** The text, cut to this many code points if it has more. */
    public static String truncated(String text, int most) {
        return text.codePointCount(0, text.length()) <= most
                ? text
                : text.substring(0, text.offsetByCodePoints(0, most - ELLIPSIS.length())) + ELLIPSIS;
    }
}
