package io.numaresources.explain;

import static io.numaresources.k8s.Quantities.CPU;
import static io.numaresources.k8s.Quantities.MEMORY;

import io.numaresources.k8s.Quantities;
import io.numaresources.kubelet.ErrorWording;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** The formatter of whole CPUs, bytes and devices for people. */
public final class Amounts {
    static final long MEBIBYTE = 1 << 20;

    /** CPUs, memory, huge pages, devices. */
    static final Comparator<String> IN_ORDER = Comparator.<String, Boolean>comparing(resource -> !resource.equals(CPU))
            .thenComparing(resource -> !resource.equals(MEMORY))
            .thenComparing(resource -> !Quantities.isMemory(resource))
            .thenComparing(Comparator.naturalOrder());

    private static final List<String> UNITS = List.of("", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei");

    private Amounts() {}

    /** "8" or "28.7Gi": rounded down, so that asking for what is shown as free is never too much. */
    public static String number(String resource, long amount) {
        if (!Quantities.isMemory(resource) || amount <= 0) {
            return Long.toString(amount);
        }
        int unit = (Long.SIZE - 1 - Long.numberOfLeadingZeros(amount)) / 10;
        return BigDecimal.valueOf(amount)
                        .divide(BigDecimal.valueOf(1L << (10 * unit)), 1, RoundingMode.DOWN)
                        .stripTrailingZeros()
                        .toPlainString()
                + UNITS.get(unit);
    }

    /** "8 CPUs", "4Gi of memory" or "2 example.com/gpu". */
    public static String phrase(String resource, long amount) {
        if (resource.equals(CPU)) {
            return amount + (amount == 1 ? " CPU" : " CPUs");
        }
        return number(resource, amount) + (Quantities.isMemory(resource) ? " of " : " ") + resource;
    }

    /** "8 CPUs, 4Gi of memory and 2 example.com/gpu". */
    public static String phrase(Map<String, Long> amounts) {
        return ErrorWording.list(amounts.entrySet().stream()
                .sorted(Map.Entry.comparingByKey(IN_ORDER))
                .map(amount -> phrase(amount.getKey(), amount.getValue()))
                .toList());
    }

    /** A request, exactly as it can be written in a manifest; its CPUs are millicores. */
    static String request(String resource, long amount) {
        String quantity = Quantities.format(resource, amount);
        if (resource.equals(CPU)) {
            return quantity + (amount == 1000 ? " CPU" : " CPUs");
        }
        return quantity + (resource.contains("/") ? " " : " of ") + resource;
    }
}
