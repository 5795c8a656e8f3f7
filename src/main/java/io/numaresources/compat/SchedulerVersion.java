package io.numaresources.compat;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The version of a scheduler. The major tells the family: 0 is scheduler-plugins, 1 is Kubernetes, 4 and up OpenShift.
 *
 * @param rest the patch number, such as ".3", then "+" for a build past that tag; may be empty
 */
public record SchedulerVersion(int major, int minor, String rest) {
    public static final String UNKNOWN = "unknown";

    private static final String NUMBERS = "(\\d{1,3})\\.(\\d{1,3})(?!\\d)";
    private static final Pattern TAG = Pattern.compile("v?" + NUMBERS + "(\\.\\d+)?(\\+$|.*-\\d+-g[0-9a-f]+)?.*");
    private static final List<Pattern> PRINTED = Stream.of(
                    "starting noderesourcetopology scheduler\" version=\"(v?[\\d.]+)",
                    "GitVersion:\"([^\"]+)\"",
                    "(?m)^Kubernetes (\\S+)")
            .map(Pattern::compile)
            .toList();
    private static final Pattern MAJOR_MINOR = Pattern.compile("\\bMajor:\"(\\d{1,3})\", Minor:\"(\\d{1,3})\\+?\"");

    /** Reads what {@code --version=raw} printed. Empty if it names no version, as unstamped builds do. */
    public static Optional<SchedulerVersion> fromOutput(String output) {
        Matcher numbers = MAJOR_MINOR.matcher(output);
        Optional<SchedulerVersion> stamped =
                numbers.find() ? fromTag(numbers.group(1) + "." + numbers.group(2)) : Optional.empty();
        // OpenShift's product builds state their release only in these two fields.
        return stamped.filter(version -> version.family() == SchedulerFamily.OPENSHIFT)
                .or(() -> PRINTED.stream()
                        .map(pattern -> pattern.matcher(output))
                        .filter(Matcher::find)
                        .flatMap(found -> fromTag(found.group(1)).stream())
                        .findFirst())
                .or(() -> stamped);
    }

    /** Whether this is a Kubernetes program's answer to {@code --version}, with or without a usable version. */
    public static boolean isPrintedIn(String output) {
        return MAJOR_MINOR.matcher(output).find()
                || PRINTED.stream().anyMatch(pattern -> pattern.matcher(output).find());
    }

    public static Optional<SchedulerVersion> fromTag(String tag) {
        Matcher matcher = TAG.matcher(tag);
        if (!matcher.matches()) {
            return Optional.empty();
        }
        int major = Integer.parseInt(matcher.group(1));
        int minor = Integer.parseInt(matcher.group(2));
        String rest = requireNonNullElse(matcher.group(3), "") + (major == 0 && matcher.group(4) != null ? "+" : "");
        boolean meaningful = major == 1 || major >= 4 || (major == 0 && minor > 0);
        return meaningful ? Optional.of(new SchedulerVersion(major, minor, rest)) : Optional.empty();
    }

    /** The inverse of {@link #toString}, whose form is stored in status. */
    public static Optional<SchedulerVersion> parse(String text) {
        return fromTag(text.substring(text.lastIndexOf(' ') + 1));
    }

    public SchedulerFamily family() {
        return switch (major) {
            case 0 -> SchedulerFamily.UPSTREAM;
            case 1 -> SchedulerFamily.STOCK;
            default -> SchedulerFamily.OPENSHIFT;
        };
    }

    boolean isPastItsTag() {
        return rest.endsWith("+");
    }

    boolean isBefore(SchedulerVersion other) {
        return major != other.major ? major < other.major : minor < other.minor;
    }

    @Override
    public String toString() {
        return family().label() + " " + major + "." + minor + rest;
    }
}
