package io.numaresources.kubelet;

import io.numaresources.k8s.Quantities;
import io.numaresources.kubelet.topologymanager.ResourceNeed;
import java.util.ArrayList;
import java.util.List;

/** The pieces that the messages of rejections are made from. */
public final class ErrorWording {
    private static final int MOST_ZONES_LISTED = 8;
    private static final long MEBIBYTE = 1 << 20;

    private ErrorWording() {}

    /** "8 CPUs", "4Gi of memory", "2 example.com/gpu" */
    static String amount(String resource, long amount) {
        if (resource.equals(Quantities.CPU)) {
            return amount + (amount == 1 ? " CPU" : " CPUs");
        }
        return Quantities.readable(resource, amount) + (Quantities.isMemory(resource) ? " of " : " ") + resource;
    }

    /** "8 CPUs and 4Gi of memory" */
    public static String amounts(List<ResourceNeed> needs) {
        return list(needs.stream()
                .map(need -> amount(need.resource(), need.amount()))
                .toList());
    }

    /** "one zone", "2 zones" */
    public static String zoneCount(int count) {
        return count == 1 ? "one zone" : count + " zones";
    }

    /** "zones have 6 and 6 free" */
    public static String free(ResourceNeed need) {
        long zones = need.capacity().zones();
        return switch (Long.bitCount(zones)) {
            case 0 -> "no zone has any";
            case 1 -> "the only zone with any has " + freeByZone(need, zones) + " free";
            default -> "zones have " + freeByZone(need, zones) + " free";
        };
    }

    /** "free by zone: cpu 10 and 2, example.com/gpu 0 and 4" */
    static String free(List<ResourceNeed> needs) {
        if (needs.size() == 1) {
            return free(needs.getFirst());
        }
        long zones = needs.stream().mapToLong(need -> need.capacity().zones()).reduce(0, (left, right) -> left | right);
        return "free by zone: "
                + String.join(
                        "; ",
                        needs.stream()
                                .map(need -> need.resource() + " " + freeByZone(need, zones))
                                .toList());
    }

    /** "a, b and c" */
    public static String list(List<String> items) {
        int last = items.size() - 1;
        return last < 1
                ? String.join("", items)
                : String.join(", ", items.subList(0, last)) + " and " + items.get(last);
    }

    private static String freeByZone(ResourceNeed need, long zones) {
        var amounts = new ArrayList<String>();
        long rest = zones;
        for (; rest != 0 && amounts.size() < MOST_ZONES_LISTED; rest &= rest - 1) {
            amounts.add(number(need.resource(), need.available().in(Long.lowestOneBit(rest))));
        }
        if (rest != 0) {
            amounts.add("at most " + number(need.resource(), need.available().atMost(0, rest, 1)) + " in each other");
        }
        return list(amounts);
    }

    /** Real zones have odd sizes, so free memory is rounded down to be readable. */
    private static String number(String resource, long free) {
        return Quantities.isMemory(resource)
                ? Quantities.format(resource, free < MEBIBYTE ? free : free - free % MEBIBYTE)
                : Long.toString(free);
    }
}
