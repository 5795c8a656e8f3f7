package io.numaresources.model.report;

import io.numaresources.api.NodeResourceTopology;
import io.numaresources.model.machine.CpuSet;
import io.numaresources.model.machine.HiddenState;
import io.numaresources.model.machine.Machine;
import io.numaresources.model.machine.Zone;
import io.numaresources.model.machine.ZoneIds;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** The reader of any NodeResourceTopology. It never throws, as a bad one must not affect another node. */
public final class NrtReader {
    private NrtReader() {}

    public static ParsedTopology read(NodeResourceTopology nrt) {
        var attributes = new HashMap<String, String>();
        if (nrt.attributes != null) {
            for (var attribute : nrt.attributes) {
                if (attribute != null && attribute.name() != null && attribute.value() != null) {
                    attributes.put(attribute.name(), attribute.value());
                }
            }
        }
        try {
            return attributes.containsKey(NrtAttributes.FORMAT)
                    ? own(attributes)
                    : StandardFields.read(nrt, attributes);
        } catch (RuntimeException e) {
            return new ParsedTopology.Malformed(e.getMessage() == null ? e.toString() : e.getMessage());
        }
    }

    private static Report own(Map<String, String> attributes) {
        if (!NrtAttributes.FORMAT_VERSION.equals(attributes.get(NrtAttributes.FORMAT))) {
            throw new IllegalArgumentException(
                    "this release reads only " + NrtAttributes.FORMAT + " " + NrtAttributes.FORMAT_VERSION);
        }
        var report = new Report(
                value(attributes, NrtAttributes.MACHINE, ReportJson::machine),
                attributes.getOrDefault(NrtAttributes.BOOT_ID, ""),
                attributes.getOrDefault(NrtAttributes.GROUP, ""),
                value(attributes, NrtAttributes.PODS, ReportJson::pods),
                attributes.containsKey(NrtAttributes.PROBLEMS)
                        ? value(attributes, NrtAttributes.PROBLEMS, ReportJson::problems)
                        : List.of(),
                attributes.containsKey(NrtAttributes.HIDDEN)
                        ? value(attributes, NrtAttributes.HIDDEN, ReportJson::hidden)
                        : HiddenState.NONE,
                attributes.containsKey(NrtAttributes.EXTENDED_RESOURCES)
                        ? value(attributes, NrtAttributes.EXTENDED_RESOURCES, ReportJson::names)
                        : null);
        // An exporter that has never read its kubelet has no zones to tell.
        if (!report.machine().zones().isEmpty()
                || report.problems().stream()
                        .noneMatch(problem -> problem.kind().voidsReport())) {
            check(report.machine());
        }
        return report.with(ZoneIds.fitted(report.machine()));
    }

    private static void check(Machine machine) {
        if (machine.zones().isEmpty()) {
            throw new IllegalArgumentException("it has no NUMA zone");
        }
        int previous = -1;
        CpuSet seen = CpuSet.EMPTY;
        for (Zone zone : machine.zones()) {
            if (zone.id() <= previous) {
                throw new IllegalArgumentException("zone " + zone.id() + " is repeated or out of order");
            }
            previous = zone.id();
            for (Zone.Core core : zone.cores()) {
                if (core.threads().isEmpty() || seen.intersects(core.threads())) {
                    throw new IllegalArgumentException("zone " + zone.id() + " has an empty or repeated core");
                }
                seen = seen.plus(core.threads());
            }
        }
        if (!seen.containsAll(machine.allocatableCpus())) {
            throw new IllegalArgumentException(
                    "the allocatable CPUs " + machine.allocatableCpus().minus(seen) + " are in no zone");
        }
    }

    private static <T> T value(Map<String, String> attributes, String name, Function<String, T> parser) {
        String text = attributes.get(name);
        if (text == null) {
            throw new IllegalArgumentException("the attribute " + name + " is missing");
        }
        try {
            return parser.apply(text);
        } catch (IllegalArgumentException | ArithmeticException e) {
            throw new IllegalArgumentException("the attribute " + name + " is not valid: " + e.getMessage(), e);
        }
    }
}
