package io.numaresources.admission;

import java.util.OptionalInt;
import java.util.regex.Pattern;

/** Reads versions such as {@code v1.34.3+k3s1}. */
final class KubeletVersion {
    private static final Pattern VERSION = Pattern.compile("v?1\\.(\\d{1,4})\\b");

    private KubeletVersion() {}

    static OptionalInt minor(String version) {
        var parts = VERSION.matcher(version);
        return parts.lookingAt() ? OptionalInt.of(Integer.parseInt(parts.group(1))) : OptionalInt.empty();
    }
}
