package io.numaresources.replay;

import io.fabric8.kubernetes.api.model.Quantity;
import io.numaresources.k8s.Quantities;
import io.numaresources.kubelet.NodeState;
import io.numaresources.kubelet.UnhealthyDevices;
import io.numaresources.model.machine.CpuSet;
import io.numaresources.model.machine.Devices;
import io.numaresources.model.machine.KubeletPolicy;
import io.numaresources.model.machine.KubeletPolicy.Alignment;
import io.numaresources.model.machine.Machine;
import io.numaresources.model.machine.Zone;
import io.numaresources.model.machine.ZoneSet;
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

    RecordedNode(JsonField line) {
        JsonField config = line.get("kubeletConfig");
        KubeletPolicy policy = KubeletPolicy.fromConfig(config.json());
        config.get("topologyManagerPolicy")
                .require(policy.alignment() != Alignment.UNKNOWN, "none, best-effort, restricted or single-numa-node");
        List<Zone> zones = zones(line, policy);
        var healthy = new ArrayList<Devices>();
        var unhealthy = new ArrayList<Devices>();
        for (JsonField device : line.get("devices").itemsIfAny()) {
            String resource = device.get("resource").text();
            ZoneSet affinity = zones(device.get("numaNodes"));
            deviceZones.put(new DeviceId(resource, device.get("id").text()), affinity);
            (device.get("healthy").bool() ? healthy : unhealthy).add(new Devices(resource, affinity, 1));
        }
        CpuSet exclusive = CpuSet.EMPTY;
        if (policy.staticCpus()) {
            JsonField reserved = config.get("reservedSystemCPUs");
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

    CpuSet cpus(JsonField ids) {
        CpuSet some = CpuSet.of(ids.eachBelow(CpuSet.MAX_CPUS));
        ids.require(cpus.containsAll(some), "CPUs of the node");
        return some;
    }

    ZoneSet zones(JsonField ids) {
        ZoneSet some = ZoneSet.of(ids.eachBelow(Long.SIZE));
        ids.require(zoneIds.plus(some).equals(zoneIds), "NUMA nodes of the node");
        return some;
    }

    Devices device(String resource, JsonField id) {
        var key = new DeviceId(resource, id.text());
        id.require(deviceZones.containsKey(key), "one of the node's devices");
        return new Devices(resource, deviceZones.getOrDefault(key, ZoneSet.NONE), 1);
    }

    private List<Zone> zones(JsonField line, KubeletPolicy policy) {
        var pinnable = new HashMap<Integer, Map<String, Long>>();
        for (JsonField zone : line.get("initialMemory").itemsIfAny()) {
            pinnable.put(zone.get("id").below(Long.SIZE), bytes(zone.get("free")));
        }
        var zones = new ArrayList<Zone>();
        for (JsonField zone : line.get("numaNodes").items()) {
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

    private List<Zone.Core> cores(JsonField zone) {
        var cores = new ArrayList<Zone.Core>();
        for (JsonField core : zone.get("cores").items()) {
            CpuSet threads = CpuSet.of(core.eachBelow(CpuSet.MAX_CPUS));
            core.require(!threads.isEmpty() && !cpus.intersects(threads), "CPUs that are in no other core");
            cpus = cpus.plus(threads);
            cores.add(new Zone.Core(zone.get("socket").below(CpuSet.MAX_CPUS), threads));
        }
        return cores;
    }

    private static Map<String, Long> bytes(JsonField amounts) {
        var bytes = new HashMap<String, Long>();
        amounts.members().forEach((resource, amount) -> bytes.put(resource, amount.number()));
        return bytes;
    }
}
