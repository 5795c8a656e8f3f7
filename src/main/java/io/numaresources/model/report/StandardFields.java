package io.numaresources.model.report;

import io.fabric8.kubernetes.api.model.ManagedFieldsEntry;
import io.fabric8.kubernetes.api.model.Quantity;
import io.numaresources.api.NodeResourceTopology;
import io.numaresources.model.machine.Allocation;
import io.numaresources.model.machine.Allocation.MemoryBlock;
import io.numaresources.model.machine.CpuSet;
import io.numaresources.model.machine.Devices;
import io.numaresources.model.machine.KubeletPolicy;
import io.numaresources.model.machine.KubeletPolicy.Alignment;
import io.numaresources.model.machine.KubeletPolicy.Scope;
import io.numaresources.model.machine.Machine;
import io.numaresources.model.machine.Zone;
import io.numaresources.model.machine.ZoneIds;
import io.numaresources.model.machine.ZoneSet;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The converter from the amounts in another exporter's report to a machine. */
final class StandardFields {
    private static final Pattern ZONE_NAME = Pattern.compile(NrtAttributes.ZONE_PREFIX + "(\\d{1,4})");
    // A long exponent would take minutes to expand.
    private static final Pattern AMOUNT = Pattern.compile("\\+?[0-9.]{1,30}([a-zA-Z]{1,2}|[eE][-+]?\\d{1,2})?");

    private final List<Zone> zones = new ArrayList<>();
    private final List<Devices> devices = new ArrayList<>();
    private final List<Devices> heldDevices = new ArrayList<>();
    private final List<MemoryBlock> heldMemory = new ArrayList<>();
    private CpuSet allocatableCpus = CpuSet.EMPTY;
    private CpuSet heldCpus = CpuSet.EMPTY;
    private int nextCpu;

    /** Some exporters leave out a page size in the zones that have none of it. */
    private final Map<String, Long> noPages = new HashMap<>();

    private StandardFields() {}

    static ForeignReport read(NodeResourceTopology nrt, Map<String, String> attributes) {
        var byId = new TreeMap<Integer, NodeResourceTopology.Zone>();
        for (var zone : orEmpty(nrt.zones)) {
            if (NrtAttributes.ZONE_TYPE.equals(zone.type()) && byId.put(id(zone), zone) != null) {
                throw new IllegalArgumentException("the zone " + zone.name() + " is listed twice");
            }
        }
        if (byId.isEmpty()) {
            throw new IllegalArgumentException("it has no zone of type Node");
        }
        var fields = new StandardFields();
        byId.values().stream()
                .flatMap(zone -> orEmpty(zone.resources()).stream())
                .map(resource -> String.valueOf(resource.name()))
                .filter(name -> name.startsWith("hugepages-"))
                .forEach(name -> fields.noPages.put(name, 0L));
        Map<Integer, Integer> ids = ZoneIds.fitted(byId.keySet(), id -> hasCpus(Objects.requireNonNull(byId.get(id))));
        byId.keySet().retainAll(ids.keySet());
        byId.forEach((id, zone) -> fields.add(ids.getOrDefault(id, id), zone, List.copyOf(byId.keySet())));
        return new ForeignReport(
                new Machine(fields.policy(nrt, attributes), fields.zones, fields.allocatableCpus, fields.devices),
                new Allocation(fields.heldCpus, fields.heldMemory, fields.heldDevices),
                attributes.get(NrtAttributes.FINGERPRINT),
                NrtAttributes.METHOD_EXCLUSIVE.equals(attributes.get(NrtAttributes.FINGERPRINT_METHOD)),
                written(nrt));
    }

    private static int id(NodeResourceTopology.Zone zone) {
        var name = ZONE_NAME.matcher(String.valueOf(zone.name()));
        if (!name.matches()) {
            throw new IllegalArgumentException("a zone of type Node is not named like node-0");
        }
        return Integer.parseInt(name.group(1));
    }

    private static boolean hasCpus(NodeResourceTopology.Zone zone) {
        return orEmpty(zone.resources()).stream()
                .anyMatch(resource ->
                        "cpu".equals(resource.name()) && amount(resource.capacity(), "cpu in " + zone.name()) > 0);
    }

    private void add(int id, NodeResourceTopology.Zone zone, List<Integer> ids) {
        var cores = new ArrayList<Zone.Core>();
        var capacities = new HashMap<>(noPages);
        var allocatables = new HashMap<String, Long>();
        for (var resource : orEmpty(zone.resources())) {
            String name = String.valueOf(resource.name());
            String where = name + " in " + zone.name();
            long allocatable = amount(resource.allocatable(), where);
            long capacity = Math.max(allocatable, amount(resource.capacity(), where));
            long held = allocatable - amount(resource.available(), where);
            if (held < 0) {
                throw new IllegalArgumentException("more " + where + " is available than allocatable");
            }
            if (name.equals("cpu")) {
                addCpus(id, capacity, allocatable, held, cores);
            } else if (name.equals("memory") || name.startsWith("hugepages-")) {
                capacities.put(name, capacity);
                allocatables.put(name, allocatable);
                if (held > 0) {
                    heldMemory.add(new MemoryBlock(name, held, ZoneSet.of(id)));
                }
            } else if (allocatable > 0) {
                devices.add(new Devices(name, ZoneSet.of(id), (int) Math.min(allocatable, Integer.MAX_VALUE)));
                heldDevices.add(new Devices(name, ZoneSet.of(id), (int) Math.min(held, Integer.MAX_VALUE)));
            }
        }
        var costs = new HashMap<String, Long>();
        orEmpty(zone.costs()).forEach(cost -> costs.put(cost.name(), Objects.requireNonNullElse(cost.value(), 0L)));
        List<Integer> distances = ids.stream()
                .map(other -> costs.getOrDefault(NrtAttributes.ZONE_PREFIX + other, 0L)
                        .intValue())
                .toList();
        zones.add(new Zone(id, cores, distances, capacities, allocatables));
    }

    private void addCpus(int zone, long capacity, long allocatable, long held, List<Zone.Core> cores) {
        if (capacity > CpuSet.MAX_CPUS - nextCpu) {
            throw new IllegalArgumentException("it has more than " + CpuSet.MAX_CPUS + " CPUs");
        }
        range(capacity).forEach(cpu -> cores.add(new Zone.Core(zone, CpuSet.of(cpu))));
        allocatableCpus = allocatableCpus.plus(CpuSet.of(range(allocatable).toArray()));
        heldCpus = heldCpus.plus(CpuSet.of(range(held).toArray()));
        nextCpu += (int) capacity;
    }

    private IntStream range(long count) {
        return IntStream.range(nextCpu, nextCpu + (int) count);
    }

    private KubeletPolicy policy(NodeResourceTopology nrt, Map<String, String> attributes) {
        String old = orEmpty(nrt.topologyPolicies).stream().findFirst().orElse("");
        String policy = attributes.getOrDefault(
                NrtAttributes.POLICY,
                switch (old.replaceAll("(Container|Pod)Level$", "")) {
                    case "SingleNUMANode" -> "single-numa-node";
                    case "Restricted" -> "restricted";
                    case "BestEffort" -> "best-effort";
                    case "None" -> "none";
                    default -> "unknown";
                });
        String scope = attributes.getOrDefault(NrtAttributes.SCOPE, old.endsWith("PodLevel") ? "pod" : "container");
        boolean staticMemory =
                zones.stream().anyMatch(zone -> zone.memoryAllocatable().getOrDefault("memory", 0L) > 0);
        return new KubeletPolicy(
                Alignment.named(policy),
                scope.equals("pod") ? Scope.POD : Scope.CONTAINER,
                !allocatableCpus.isEmpty(),
                Map.of(),
                staticMemory,
                Map.of());
    }

    private static long amount(@Nullable Quantity quantity, String where) {
        if (quantity == null || !AMOUNT.matcher(quantity.toString()).matches()) {
            throw new IllegalArgumentException("an amount of " + where + " is missing, negative or not a quantity");
        }
        return quantity.getNumericalAmount()
                .min(BigDecimal.valueOf(Long.MAX_VALUE / Long.SIZE))
                .longValue();
    }

    private static Instant written(NodeResourceTopology nrt) {
        return Stream.concat(
                        orEmpty(nrt.getMetadata().getManagedFields()).stream().map(ManagedFieldsEntry::getTime),
                        Stream.ofNullable(nrt.getMetadata().getCreationTimestamp()))
                .filter(Objects::nonNull)
                .map(Instant::parse)
                .max(Comparator.naturalOrder())
                .orElse(Instant.EPOCH);
    }

    private static <T> List<T> orEmpty(@Nullable List<T> list) {
        return list == null ? List.of() : list;
    }
}
