package io.numaresources.kubelet.devicemanager;

import io.numaresources.kubelet.AdmissionErrors;
import io.numaresources.kubelet.KubeletBehavior.DeviceHints;
import io.numaresources.kubelet.NodeState;
import io.numaresources.kubelet.NondeterministicChoices;
import io.numaresources.kubelet.Verdict.Rejected;
import io.numaresources.kubelet.pod.ContainerDemand;
import io.numaresources.kubelet.topologymanager.ContainerAssignment;
import io.numaresources.kubelet.topologymanager.HintProvider;
import io.numaresources.kubelet.topologymanager.MergedHint;
import io.numaresources.kubelet.topologymanager.ResourceNeed;
import io.numaresources.kubelet.topologymanager.ResourcePools;
import io.numaresources.kubelet.topologymanager.TopologyHints;
import io.numaresources.kubelet.topologymanager.ZoneSearch;
import io.numaresources.model.machine.Allocation;
import io.numaresources.model.machine.Devices;
import io.numaresources.model.machine.KubeletPolicy.Alignment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The device manager, for the length of one pod's admission.
 *
 * <p>It takes devices of init containers first, then those in the chosen zones, then any. Within each of these the pick
 * is the plugin's or falls to chance.
 *
 * @see <a href="https://github.com/kubernetes/kubernetes/blob/release-1.36/pkg/kubelet/cm/devicemanager/manager.go">manager.go</a>
 * @see <a href="https://github.com/kubernetes/kubernetes/blob/release-1.36/pkg/kubelet/cm/devicemanager/topology_hints.go">topology_hints.go</a>
 */
public final class DeviceManager implements HintProvider {
    private final DevicePools pools;
    private final long allZones;
    private final DeviceHints hintRule;
    private final boolean bestEffort;
    private final Map<String, Long> hintZones = new HashMap<>();
    private final ZoneSearch search;
    private final NondeterministicChoices choices;
    private final List<ContainerDemand> alignedOneByOne;
    private final Map<String, List<Devices>> knownPicks;
    private final long[] free;
    private final long[] reusable;
    private final long[] held;
    private boolean guessed;

    /**
     * @param alignedOneByOne the pod's containers if each gets hints of its own, which then depend on earlier picks
     * @param knownPicks by container name
     */
    public DeviceManager(
            NodeState node,
            DeviceHints hintRule,
            ZoneSearch search,
            NondeterministicChoices choices,
            List<ContainerDemand> alignedOneByOne,
            Map<String, List<Devices>> knownPicks) {
        this.pools = node.layout().devices;
        this.allZones = node.layout().zones;
        this.hintRule = hintRule;
        this.bestEffort = node.machine().policy().alignment() == Alignment.BEST_EFFORT;
        this.search = search;
        this.choices = choices;
        this.alignedOneByOne = alignedOneByOne;
        this.knownPicks = knownPicks;
        this.free = node.freeDevices();
        this.reusable = new long[free.length];
        this.held = new long[free.length];
    }

    @Override
    public void offer(ContainerDemand demand, List<TopologyHints> offers) {
        if (demand.extended().isEmpty()) {
            return;
        }
        long[] available = free.clone();
        Arrays.setAll(available, pool -> free[pool] + reusable[pool]);
        new TreeMap<>(demand.extended()).forEach((resource, count) -> {
            ResourcePools installed = pools.installed(resource);
            if (installed.zones() != 0) {
                var anchors = new ArrayList<Long>();
                for (int pool : pools.of(resource)) {
                    if (reusable[pool] > 0 && pools.zones(pool) != 0) {
                        anchors.add(pools.zones(pool));
                    }
                }
                var need = new ResourceNeed(resource, count, pools.supply(resource, available), installed);
                offers.add(TopologyHints.over(hintZones(need), need, anchors, preferredWidth(need)));
            }
        });
    }

    /** Zones without devices are in no preferred hint, unless the request is for 0. */
    private long hintZones(ResourceNeed need) {
        if (hintRule == DeviceHints.ALL_ZONES) {
            return allZones;
        }
        long located = need.capacity().zones() & allZones;
        if (located == 0) {
            return allZones;
        }
        return bestEffort || need.amount() == 0
                ? hintZones.computeIfAbsent(need.resource(), resource -> withUnlocated(located, resource))
                : located;
    }

    /** Each unhealthy device in an unknown zone may add that zone. */
    private long withUnlocated(long located, String resource) {
        long zones = located;
        long unlocated = pools.unlocated(resource);
        for (long rest = allZones & ~located; rest != 0 && unlocated > 0; rest &= rest - 1) {
            if (choices.among(2) == 1) {
                zones |= Long.lowestOneBit(rest);
                unlocated--;
            }
        }
        return zones;
    }

    @Override
    public void release(Allocation allocation) {
        System.arraycopy(pools.add(free, allocation.devices(), 1), 0, free, 0, free.length);
    }

    /** Unhealthy devices in unknown zones may make the kubelet insist on fewer zones than the healthy ones fill. */
    private int preferredWidth(ResourceNeed need) {
        int widest = TopologyHints.leastWidth(allZones, List.of(need), search);
        long unlocated = pools.unlocated(need.resource());
        return unlocated == 0
                ? widest
                : widest
                        - choices.among(
                                widest - TopologyHints.leastWidth(allZones, List.of(need.less(unlocated)), search) + 1);
    }

    @Override
    public @Nullable Rejected allocate(ContainerDemand container, MergedHint affinity, ContainerAssignment grant) {
        if (container.extended().isEmpty()) {
            return null;
        }
        var given = new long[free.length];
        for (var request : new TreeMap<>(container.extended()).entrySet()) {
            int[] all = pools.of(request.getKey());
            if (all.length == 0) {
                continue;
            }
            long needed = request.getValue();
            long available = total(free, all) + total(reusable, all);
            if (available < needed || total(pools.healthy(), all) == 0) {
                return AdmissionErrors.tooFewOnTheNode(request.getKey(), needed, available);
            }
            int[] aligned = Arrays.stream(all)
                    .filter(pool -> (pools.zones(pool) & affinity.zones()) != 0)
                    .toArray();
            var pick = new Pick(container, request.getKey(), given);
            needed -= pick.from(reusable, all, needed);
            needed -= pick.from(free, aligned, needed);
            pick.from(free, all, needed);
        }
        for (int pool = 0; pool < given.length; pool++) {
            if (container.runsToCompletion()) {
                reusable[pool] += given[pool];
            } else {
                held[pool] += given[pool];
            }
        }
        grant.devices.addAll(pools.toDevices(given));
        return null;
    }

    /** Those of sidecars and app containers. */
    public List<Devices> inUse() {
        return pools.toDevices(held);
    }

    /** An init container's devices stay with the pod, reused or not. */
    public List<Devices> kept() {
        var kept = new long[held.length];
        Arrays.setAll(kept, pool -> held[pool] + reusable[pool]);
        return pools.toDevices(kept);
    }

    /** Whether the kubelet might have taken devices from other pools. */
    public boolean guessed() {
        return guessed;
    }

    private static long total(long[] counts, int[] somePools) {
        long total = 0;
        for (int pool : somePools) {
            total += counts[pool];
        }
        return total;
    }

    /** One container's devices of one resource. */
    private final class Pick {
        private final long[] given;
        private final long @Nullable [] known;
        private final boolean bearsOnLaterHints;

        Pick(ContainerDemand container, String resource, long[] given) {
            List<Devices> picks = knownPicks.get(container.name());
            this.given = given;
            this.known = picks == null ? null : pools.add(new long[given.length], picks, 1);
            this.bearsOnLaterHints = alignedOneByOne.stream()
                    .skip(alignedOneByOne.indexOf(container) + 1L)
                    .anyMatch(later -> later.extended().containsKey(resource));
        }

        /** Takes as many as are needed or there are, and says how many that was. */
        long from(long[] source, int[] somePools, long needed) {
            long inLaterPools = total(source, somePools);
            long taking = Math.min(needed, inLaterPools);
            long left = taking;
            for (int pool : somePools) {
                inLaterPools -= source[pool];
                long count = between(Math.max(0, left - inLaterPools), Math.min(left, source[pool]), pool);
                source[pool] -= count;
                given[pool] += count;
                left -= count;
            }
            return taking;
        }

        private long between(long least, long most, int pool) {
            guessed |= least < most;
            if (known != null) {
                return Math.clamp(known[pool] - given[pool], least, most);
            }
            return bearsOnLaterHints ? most - choices.among(Math.toIntExact(most - least + 1)) : most;
        }
    }
}
