package io.numaresources.k8s;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Durations as Kubernetes resources write them: {@code 10s}, {@code 1m30s}, {@code 0.5h}, {@code 0}. */
public final class GoDuration {
    private static final int MAX_LENGTH = 64;
    private static final Pattern TERM = Pattern.compile("\\G(\\d+\\.?\\d*|\\.\\d+)(ns|us|\u00b5s|\u03bcs|ms|s|m|h)");
    private static final Map<String, Long> NANOS = Map.of(
            "ns", 1L,
            "us", 1_000L,
            "\u00b5s", 1_000L,
            "\u03bcs", 1_000L,
            "ms", 1_000_000L,
            "s", 1_000_000_000L,
            "m", 60_000_000_000L,
            "h", 3_600_000_000_000L);

    private GoDuration() {}

    /** In whole seconds. */
    public static String format(Duration duration) {
        String hours = duration.toHours() > 0 ? duration.toHours() + "h" : "";
        String minutes = duration.toMinutes() > 0 ? duration.toMinutesPart() + "m" : "";
        return hours + minutes + duration.toSecondsPart() + "s";
    }

    /** Empty if Go's time.ParseDuration would reject the text. */
    public static Optional<Duration> parse(String text) {
        boolean negative = text.startsWith("-");
        String terms = negative || text.startsWith("+") ? text.substring(1) : text;
        if (terms.equals("0")) {
            return Optional.of(Duration.ZERO);
        }
        if (terms.isEmpty() || terms.length() > MAX_LENGTH) {
            return Optional.empty();
        }
        BigDecimal nanos = BigDecimal.ZERO;
        int end = 0;
        for (Matcher term = TERM.matcher(terms); term.find(); end = term.end()) {
            nanos = nanos.add(
                    new BigDecimal(term.group(1)).multiply(BigDecimal.valueOf(NANOS.getOrDefault(term.group(2), 0L))));
        }
        return end < terms.length() || nanos.compareTo(BigDecimal.valueOf(Long.MAX_VALUE)) > 0
                ? Optional.empty()
                : Optional.of(Duration.ofNanos(negative ? -nanos.longValue() : nanos.longValue()));
    }
}
