package io.numaresources.k8s;

import io.fabric8.kubernetes.api.model.Quantity;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Kubernetes quantities as whole numbers: millicores for {@code cpu}, bytes or units for the rest. */
public final class Quantities {
    public static final String CPU = "cpu";
    public static final String MEMORY = "memory";
    public static final String PODS = "pods";
    public static final String EPHEMERAL_STORAGE = "ephemeral-storage";

    /** Larger amounts are cut to this (a whole number of CPUs too), so that a node's worth can be added up. */
    public static final long LARGEST = 8000L << 40;

    private static final Pattern QUANTITY =
            Pattern.compile("\\+?(?=\\.?\\d)0*+(\\d*+)\\.?(\\d*+)(?:([KMGTPE])i|([numkMGTPE])|[eE]([+-]?\\d{1,19}))?");

    /** Digits and powers of ten past this many cannot change an amount, and would take minutes to expand. */
    private static final int MOST_DIGITS = 60;

    private static final String BINARY_PREFIXES = "KMGTPE";
    private static final String DECIMAL_PREFIXES = "num kMGTPE";
    private static final List<String> BINARY_UNITS = List.of("", "Ki", "Mi", "Gi", "Ti");

    private Quantities() {}

    /** Throws {@link IllegalArgumentException} if a quantity is malformed or negative. */
    public static Map<String, Long> amounts(@Nullable Map<String, Quantity> quantities) {
        if (quantities == null) {
            return Map.of();
        }
        var amounts = new HashMap<String, Long>();
        quantities.forEach((resource, quantity) -> amounts.put(resource.intern(), amount(resource, quantity)));
        return Map.copyOf(amounts);
    }

    /** Rounds up, as Kubernetes does. */
    public static long amount(String resource, Quantity quantity) {
        return exact(resource, quantity)
                .movePointRight(resource.equals(CPU) ? 3 : 0)
                .setScale(0, RoundingMode.CEILING)
                .min(BigDecimal.valueOf(LARGEST))
                .longValueExact();
    }

    /** Whether it is well formed, not negative, and within what a node could have. */
    public static boolean isValid(@Nullable Quantity quantity) {
        return quantity != null && QUANTITY.matcher(text(quantity)).matches() && amount("", quantity) < LARGEST;
    }

    private static String text(@Nullable Quantity quantity) {
        return quantity == null ? "" : quantity.getAmount() + Objects.toString(quantity.getFormat(), "");
    }

    /** Exact: {@code 1500m}, {@code 4Gi}, {@code 1537Mi}. */
    public static String format(String resource, long amount) {
        if (resource.equals(CPU)) {
            return amount % 1000 == 0 ? Long.toString(amount / 1000) : amount + "m";
        }
        if (amount == 0 || !(isMemory(resource) || resource.equals(EPHEMERAL_STORAGE))) {
            return Long.toString(amount);
        }
        int unit = Math.min(Long.numberOfTrailingZeros(amount) / 10, BINARY_UNITS.size() - 1);
        return (amount >> (10 * unit)) + BINARY_UNITS.get(unit);
    }

    /** Like {@link #format}, but bytes that are no whole number of mebibytes are rounded down to one decimal: {@code 1.3Gi}. */
    public static String readable(String resource, long amount) {
        if (!(isMemory(resource) || resource.equals(EPHEMERAL_STORAGE)) || amount % (1 << 20) == 0) {
            return format(resource, amount);
        }
        return rounded(amount);
    }

    /** Rounded down, so that asking for what is shown as free is never too much. */
    public static String rounded(long bytes) {
        int unit = Math.clamp((Long.SIZE - 1 - Long.numberOfLeadingZeros(bytes)) / 10, 0, BINARY_UNITS.size() - 1);
        return BigDecimal.valueOf(bytes)
                        .divide(BigDecimal.valueOf(1L << (10 * unit)), 1, RoundingMode.DOWN)
                        .stripTrailingZeros()
                        .toPlainString()
                + BINARY_UNITS.get(unit);
    }

    public static boolean isWhole(String resource, Quantity quantity) {
        return exact(resource, quantity).stripTrailingZeros().scale() <= 0;
    }

    public static boolean isHugePages(String resource) {
        return resource.startsWith("hugepages-");
    }

    public static boolean isMemory(String resource) {
        return resource.equals(MEMORY) || isHugePages(resource);
    }

    public static boolean isExtended(String resource) {
        return resource.contains("/") && !resource.contains("kubernetes.io/");
    }

    public static long sum(long first, long second) {
        return Math.min(first + second, LARGEST);
    }

    public static void addTo(Map<String, Long> total, Map<String, Long> amounts) {
        amounts.forEach((resource, amount) -> total.merge(resource, amount, Quantities::sum));
    }

    private static BigDecimal exact(String resource, @Nullable Quantity quantity) {
        String text = text(quantity);
        var parts = QUANTITY.matcher(text);
        if (!parts.matches()) {
            throw new IllegalArgumentException(
                    resource + ": \"" + text + "\" is not a quantity such as 2, 500m or 4Gi");
        }
        BigDecimal number = number(parts.group(1), parts.group(2), Objects.toString(parts.group(5), "0"));
        if (parts.group(3) != null) {
            return number.multiply(BigDecimal.valueOf(1024).pow(BINARY_PREFIXES.indexOf(parts.group(3)) + 1));
        }
        return parts.group(4) == null
                ? number
                : number.scaleByPowerOfTen(3 * (DECIMAL_PREFIXES.indexOf(parts.group(4)) - 3));
    }

    private static BigDecimal number(String whole, String fraction, String exponent) {
        String digits = "0" + whole + fraction;
        int kept = Math.min(digits.length(), MOST_DIGITS);
        double power = Double.parseDouble(exponent) - fraction.length() + (digits.length() - kept);
        return new BigDecimal(digits.substring(0, kept))
                .scaleByPowerOfTen((int) Math.clamp(power, -2.0 * MOST_DIGITS, MOST_DIGITS));
    }
}
