package io.numaresources.explain;

import static io.numaresources.k8s.Quantities.CPU;
import static io.numaresources.k8s.Quantities.MEMORY;

import io.numaresources.k8s.Quantities;
import io.numaresources.kubelet.ErrorWording;
import java.util.Comparator;
import java.util.Map;

/** The formatter of whole CPUs, bytes and devices for people. */
public final class Amounts {
    static final long MEBIBYTE = 1 << 20;

    /** CPUs, memory, huge pages, devices. */
    public static final Comparator<String> IN_ORDER = Comparator.<String, Boolean>comparing(
                    resource -> !resource.equals(CPU))
            .thenComparing(resource -> !resource.equals(MEMORY))
            .thenComparing(resource -> !Quantities.isMemory(resource))
            .thenComparing(Comparator.naturalOrder());

    private Amounts() {}

    /** "8" or "28.7Gi". */
    public static String number(String resource, long amount) {
        return Quantities.isMemory(resource) && amount > 0 ? Quantities.rounded(amount) : Long.toString(amount);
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

    /** A request, whose CPUs are millicores. */
    static String request(String resource, long amount) {
        String quantity = Quantities.readable(resource, amount);
        if (resource.equals(CPU)) {
            return quantity + (amount == 1000 ? " CPU" : " CPUs");
        }
        return quantity + (resource.contains("/") ? " " : " of ") + resource;
    }
}
