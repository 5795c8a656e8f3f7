package io.numaresources.k8s;

import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The parser of Kubernetes versions, such as {@code 1.33} or {@code v1.34.3+k3s1}. */
public final class KubernetesVersion {
    private static final Pattern VERSION = Pattern.compile("v?1\\.(\\d{1,4})\\b(\\.\\d+(?:[-+][\\w.+-]*)?)?");

    private KubernetesVersion() {}

    /** The 33 of v1.33.4, or 0 if the text starts with no Kubernetes version. */
    public static int minorOf(String text) {
        Matcher version = VERSION.matcher(text);
        return version.lookingAt() ? Integer.parseInt(version.group(1)) : 0;
    }

    /** The version as a server would give it, if the whole text is one. */
    public static Optional<String> gitVersion(String text) {
        Matcher version = VERSION.matcher(text);
        return version.matches()
                ? Optional.of("v1." + version.group(1) + Objects.requireNonNullElse(version.group(2), ".0"))
                : Optional.empty();
    }
}
