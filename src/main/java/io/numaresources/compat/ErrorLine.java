package io.numaresources.compat;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** The search for the line of a scheduler's or an extender's log that says why it failed. */
public final class ErrorLine {
    private static final int MAX_LENGTH = 600;
    private static final Pattern KLOG_HEADER = Pattern.compile("^[IWEF]\\d{4} [\\d:.]+ +\\d+ [^ \\]]+] ");

    /** OpenShift's builds print the first form above 30 kB of usage text; the stock scheduler prints the second. */
    private static final Pattern REFUSAL = Pattern.compile("^Error: |\"command failed\"|strict decoding error");

    private static final Pattern CRASH =
            Pattern.compile("^panic: |^fatal error: |^Exception in thread |OutOfMemoryError|^F\\d{4} ");
    private static final Pattern COMPLAINT = Pattern.compile("(?i)failed to (list|watch)|^E\\d{4} |\\bERROR\\b");
    private static final Pattern ROUTINE = Pattern.compile("^[IW]\\d{4} |^\\s|\\b(DEBUG|INFO|WARN)\\b");
    private static final Pattern OUTAGE = Pattern.compile(
            "(?i)leaderelection lost|dial tcp.*(connection refused|i/o timeout|no route to host)|TLS handshake timeout|ConnectException");
    private static final Pattern UNKNOWN_FIELD = Pattern.compile("unknown field \\\\?\"([\\w.]+)");
    private static final Pattern NO_PLUGIN =
            Pattern.compile(SchedulerRelease.TOPOLOGY_PLUGIN + "\\\\?\" does not exist");

    private ErrorLine() {}

    /** The line in which a scheduler rejects its flags or configuration. */
    public static Optional<String> rejection(String log) {
        return first(log.lines().toList(), REFUSAL);
    }

    /** The most telling line: a rejection, a crash, a last word, the latest complaint, or else the last line. */
    public static Optional<String> best(String log) {
        List<String> lines = log.lines().filter(line -> !line.isBlank()).toList();
        return first(lines, REFUSAL)
                .or(() -> first(lines, CRASH))
                .or(() -> lines.reversed().stream()
                        .findFirst()
                        .filter(ErrorLine::isLastWord)
                        .map(ErrorLine::tidy))
                .or(() -> first(lines.reversed(), COMPLAINT))
                .or(() -> lines.reversed().stream().findFirst().map(ErrorLine::tidy));
    }

    /** Whether the line blames the API server's absence, which says nothing against the revision. */
    public static boolean blamesOutage(String line) {
        return OUTAGE.matcher(line).find();
    }

    /** The arguments, or the plugin itself, that the line says the image does not know. */
    public static List<String> unknownFeatures(String line) {
        return NO_PLUGIN.matcher(line).find()
                ? List.of(SchedulerRelease.TOPOLOGY_PLUGIN)
                : UNKNOWN_FIELD
                        .matcher(line)
                        .results()
                        .map(found -> found.group(1))
                        .toList();
    }

    /** A last line that is no routine log entry was printed on the way out. */
    private static boolean isLastWord(String line) {
        return !ROUTINE.matcher(line).find();
    }

    private static Optional<String> first(List<String> lines, Pattern pattern) {
        return lines.stream()
                .filter(line -> pattern.matcher(line).find())
                .findFirst()
                .map(ErrorLine::tidy);
    }

    /** Without its time stamp, so that a repeated error does not rewrite the status. */
    private static String tidy(String line) {
        String text = KLOG_HEADER
                .matcher(line)
                .replaceFirst("")
                .replaceAll("\\p{Cntrl}", " ")
                .strip();
        return text.length() > MAX_LENGTH ? text.substring(0, MAX_LENGTH) + "..." : text;
    }
}
