package io.numaresources.replay;

import io.fabric8.kubernetes.api.model.Quantity;
import io.numaresources.admission.NodeState;
import io.numaresources.admission.Quantities;
import io.numaresources.admission.UnhealthyDevices;
import io.numaresources.topology.CpuSet;
import io.numaresources.topology.Devices;
import io.numaresources.topology.KubeletPolicy;
import io.numaresources.topology.KubeletPolicy.Alignment;
import io.numaresources.topology.Machine;
import io.numaresources.topology.Zone;
import io.numaresources.topology.ZoneSet;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The part of a recorded sequence that describes the node. */
final class RecordedNode {
    private record DeviceId(String resource, String id) {}

    private final Map<DeviceId, ZoneSet> deviceZones = new HashMap<>();
    private final NodeState empty;
    private final Map<String, Long> allocatable = new HashMap<>();
    private CpuSet cpus = CpuSet.EMPTY;
    private ZoneSet zoneIds = ZoneSet.NONE;

    RecordedNode(Field line) {
        Field config = line.get("kubeletConfig");
        KubeletPolicy policy = KubeletPolicy.fromConfig(config.json());
        config.get("topologyManagerPolicy")
                .require(policy.alignment() != Alignment.UNKNOWN, "none, best-effort, restricted or single-numa-node");
        List<Zone> zones = zones(line, policy);
        var healthy = new ArrayList<Devices>();
        var unhealthy = new ArrayList<Devices>();
        for (Field device : line.get("devices").itemsIfAny()) {
            String resource = device.get("resource").text();
            ZoneSet affinity = zones(device.get("numaNodes"));
            deviceZones.put(new DeviceId(resource, device.get("id").text()), affinity);
            (device.get("healthy").bool() ? healthy : unhealthy).add(new Devices(resource, affinity, 1));
        }
        CpuSet exclusive = CpuSet.EMPTY;
        if (policy.staticCpus()) {
            Field reserved = config.get("reservedSystemCPUs");
            String list = reserved.text();
            exclusive = cpus.minus(reserved.convert(() -> CpuSet.parse(list)));
        }
        var machine = new Machine(
                policy,
                zones,
                exclusive,
                healthy,
                line.get("kubeletVersion").json().asText());
        this.empty = NodeState.of(machine, new UnhealthyDevices(unhealthy, Map.of()), List.of());
        line.get("allocatable")
                .members()
                .forEach((resource, field) -> allocatable.put(
                        resource,
                        field.convert(() -> Quantities.amount(
                                resource, new Quantity(field.json().asText(), "")))));
    }

    NodeState empty() {
        return empty;
    }

    Map<String, Long> allocatable() {
        return Map.copyOf(allocatable);
    }

    CpuSet cpus(Field ids) {
        CpuSet some = CpuSet.of(ids.eachBelow(CpuSet.MAX_CPUS));
        ids.require(cpus.containsAll(some), "CPUs of the node");
        return some;
    }

    ZoneSet zones(Field ids) {
        ZoneSet some = ZoneSet.of(ids.eachBelow(Long.SIZE));
        ids.require(zoneIds.plus(some).equals(zoneIds), "NUMA nodes of the node");
        return some;
    }

    Devices device(String resource, Field id) {
        var key = new DeviceId(resource, id.text());
        id.require(deviceZones.containsKey(key), "one of the node's devices");
        return new Devices(resource, deviceZones.getOrDefault(key, ZoneSet.NONE), 1);
    }

    private List<Zone> zones(Field line, KubeletPolicy policy) {
        var pinnable = new HashMap<Integer, Map<String, Long>>();
        for (Field zone : line.get("initialMemory").itemsIfAny()) {
            pinnable.put(zone.get("id").below(Long.SIZE), bytes(zone.get("free")));
        }
        var zones = new ArrayList<Zone>();
        for (Field zone : line.get("numaNodes").items()) {
            int id = zone.get("id").below(Long.SIZE);
            zone.get("id").require(!zoneIds.contains(id), "unique");
            zoneIds = zoneIds.plus(ZoneSet.of(id));
            line.get("initialMemory")
                    .require(!policy.staticMemory() || pinnable.containsKey(id), "complete under policy Static");
            List<Integer> distances = Arrays.stream(zone.get("distances").eachBelow(1 << 16))
                    .boxed()
                    .toList();
            zones.add(new Zone(
                    id, cores(zone), distances, bytes(zone.get("capacity")), pinnable.getOrDefault(id, Map.of())));
        }
        line.get("numaNodes").require(!zones.isEmpty(), "a list of at least one");
        zones.sort(Comparator.comparingInt(Zone::id));
        return zones;
    }

    private List<Zone.Core> cores(Field zone) {
        var cores = new ArrayList<Zone.Core>();
        for (Field core : zone.get("cores").items()) {
            CpuSet threads = CpuSet.of(core.eachBelow(CpuSet.MAX_CPUS));
            core.require(!threads.isEmpty() && !cpus.intersects(threads), "CPUs that are in no other core");
            cpus = cpus.plus(threads);
            cores.add(new Zone.Core(zone.get("socket").below(CpuSet.MAX_CPUS), threads));
        }
        return cores;
    }

    private static Map<String, Long> bytes(Field amounts) {
        var bytes = new HashMap<String, Long>();
        amounts.members().forEach((resource, amount) -> bytes.put(resource, amount.number()));
        return bytes;
    }
}
