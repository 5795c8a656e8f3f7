package io.numaresources.kubelet.devicemanager;

import io.numaresources.kubelet.UnhealthyDevices;
import io.numaresources.kubelet.topologymanager.ResourcePools;
import io.numaresources.model.machine.Devices;
import io.numaresources.model.machine.ZoneSet;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A numbering of a machine's pools of interchangeable devices, so that counts of them fit in one array. */
public final class DevicePools {
    private record Pool(String resource, ZoneSet zones) {}

    private final List<Pool> pools;
    private final long[] zones;
    private final long[] healthy;
    private final long[] installed;
    private final Map<String, Long> unlocated;

    public DevicePools(List<Devices> healthyDevices, UnhealthyDevices unhealthy) {
        this.pools = Stream.concat(healthyDevices.stream(), unhealthy.located().stream())
                .map(devices -> new Pool(devices.resource(), devices.zones()))
                .distinct()
                .sorted(Comparator.comparing(Pool::resource)
                        .thenComparing(pool -> pool.zones().isEmpty())
                        .thenComparingLong(pool -> pool.zones().bits()))
                .toList();
        this.zones = pools.stream().mapToLong(pool -> pool.zones().bits()).toArray();
        this.healthy = add(new long[pools.size()], healthyDevices, 1);
        this.installed = add(healthy, unhealthy.located(), 1);
        this.unlocated = unhealthy.unlocated();
    }

    int size() {
        return zones.length;
    }

    public long zones(int pool) {
        return zones[pool];
    }

    public long[] healthy() {
        return healthy.clone();
    }

    /** Empty if no plugin serves the resource. Those with no affinity come last. */
    public int[] of(String resource) {
        return IntStream.range(0, size())
                .filter(pool -> pools.get(pool).resource().equals(resource))
                .toArray();
    }

    public long unlocated(String resource) {
        return unlocated.getOrDefault(resource, 0L);
    }

    /** Unhealthy ones included. */
    ResourcePools installed(String resource) {
        return supply(resource, installed);
    }

    public ResourcePools supply(String resource, long[] counts) {
        var amounts = new long[size()];
        for (int pool : of(resource)) {
            amounts[pool] = counts[pool];
        }
        return new ResourcePools(zones, amounts);
    }

    /** Returns new counts, none below 0. Devices that the machine lacks are left out. */
    public long[] add(long[] counts, List<Devices> devices, int sign) {
        long[] sum = devices.isEmpty() ? counts : counts.clone();
        for (Devices some : devices) {
            int pool = pools.indexOf(new Pool(some.resource(), some.zones()));
            if (pool >= 0) {
                sum[pool] = Math.max(0, sum[pool] + (long) sign * some.count());
            }
        }
        return sum;
    }

    List<Devices> toDevices(long[] counts) {
        var devices = new ArrayList<Devices>();
        for (int pool = 0; pool < counts.length; pool++) {
            if (counts[pool] > 0) {
                devices.add(new Devices(
                        pools.get(pool).resource(), pools.get(pool).zones(), Math.toIntExact(counts[pool])));
            }
        }
        return devices;
    }
}
