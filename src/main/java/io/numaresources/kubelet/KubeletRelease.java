package io.numaresources.kubelet;

import static io.numaresources.kubelet.KubeletBehavior.DeviceHints.ALL_ZONES;
import static io.numaresources.kubelet.KubeletBehavior.DeviceHints.ZONES_WITH_DEVICES;

import io.numaresources.k8s.KubernetesVersion;
import io.numaresources.kubelet.KubeletBehavior.DeviceHints;
import io.numaresources.kubelet.KubeletBehavior.PodLevelResources;
import io.numaresources.model.machine.KubeletPolicy;
import io.numaresources.model.machine.Machine;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The table of how each kubelet release behaves. A node's feature gates override a row's defaults.
 *
 * @see <a href="https://github.com/kubernetes/kubernetes/blob/release-1.36/pkg/features/kube_features.go">kube_features.go</a>
 */
public final class KubeletRelease {
    /** A feature gate's stage and default. */
    private enum Gate {
        ABSENT,
        ALPHA,
        BETA_OFF,
        BETA_ON,
        STABLE,
        /** The default is not known, so both values are tried. */
        UNKNOWN
    }

    private record Row(
            int minor,
            boolean guardsMemoryGroups,
            List<DeviceHints> deviceHints,
            boolean restartKills,
            Gate podLevelResources,
            Gate podLevelResourceManagers,
            Gate draExtendedResource) {}

    /** OpenShift's 1.35 has the new hints and upstream's has the old, under the same version number. */
    private static final List<DeviceHints> EITHER = List.of(ALL_ZONES, ZONES_WITH_DEVICES);

    // spotless:off
    private static final List<Row> TABLE = List.of(
            //      minor  groups device hints                 kills  pod level     its managers   DRA extended
            new Row(29,    false, List.of(ALL_ZONES),          true,  Gate.ABSENT,  Gate.ABSENT,   Gate.ABSENT),
            new Row(32,    true,  List.of(ALL_ZONES),          true,  Gate.ABSENT,  Gate.ABSENT,   Gate.ABSENT),
            new Row(34,    true,  List.of(ALL_ZONES),          true,  Gate.BETA_ON, Gate.ABSENT,   Gate.ALPHA),
            new Row(35,    true,  EITHER,                      true,  Gate.BETA_ON, Gate.ABSENT,   Gate.ALPHA),
            new Row(36,    true,  List.of(ZONES_WITH_DEVICES), true,  Gate.BETA_ON, Gate.ALPHA,    Gate.BETA_ON),
            new Row(37,    true,  List.of(ZONES_WITH_DEVICES), false, Gate.BETA_ON, Gate.BETA_OFF, Gate.STABLE),
            new Row(38,    true,  List.of(ZONES_WITH_DEVICES), false, Gate.BETA_ON, Gate.UNKNOWN,  Gate.STABLE));

    private static final Row UNREADABLE =
            new Row(0,     true,  EITHER,                      true,  Gate.BETA_ON, Gate.UNKNOWN,  Gate.ABSENT);
    // spotless:on

    private KubeletRelease() {}

    /** The last release in the table, such as {@code 1.38}. Later ones are judged like it. */
    public static String newest() {
        return "1." + TABLE.getLast().minor();
    }

    public static boolean isNewerThanTheTable(String version) {
        return KubernetesVersion.minorOf(version) > TABLE.getLast().minor();
    }

    /** Whether the kubelet surely leaves an extended resource to DRA when the pod's claim status says so. */
    public static boolean servesExtendedResourcesByDra(Machine machine) {
        Gate gate = row(machine.kubeletVersion()).draExtendedResource();
        return !values(gate, KubeletPolicy.DRA_EXTENDED_RESOURCE, machine).contains(false);
    }

    /** Whether a zone that is pinned alone stays so until it is empty. */
    public static boolean guardsMemoryGroups(String version) {
        return row(version).guardsMemoryGroups();
    }

    static boolean restartKills(String version) {
        return row(version).restartKills();
    }

    /** Every way that this machine's kubelet may behave. The last one pins the most of a pod-level budget. */
    public static List<KubeletBehavior> candidates(Machine machine) {
        Row row = row(machine.kubeletVersion());
        var candidates = new ArrayList<KubeletBehavior>();
        for (PodLevelResources podLevel : podLevelResources(row, machine)) {
            for (DeviceHints hints : row.deviceHints()) {
                candidates.add(new KubeletBehavior(row.guardsMemoryGroups(), hints, podLevel));
            }
        }
        return List.copyOf(candidates);
    }

    private static Set<PodLevelResources> podLevelResources(Row row, Machine machine) {
        if (row.podLevelResources() == Gate.ABSENT) {
            return Set.of(PodLevelResources.IGNORED);
        }
        if (values(row.podLevelResources(), KubeletPolicy.POD_LEVEL_RESOURCES, machine)
                .contains(false)) {
            return Set.of(PodLevelResources.REJECTED);
        }
        var ways = EnumSet.noneOf(PodLevelResources.class);
        values(row.podLevelResourceManagers(), KubeletPolicy.POD_LEVEL_RESOURCE_MANAGERS, machine)
                .forEach(on -> ways.add(on ? PodLevelResources.MANAGED : PodLevelResources.UNPINNED));
        return ways;
    }

    /** The values that the gate may have on this machine. */
    private static List<Boolean> values(Gate gate, String name, Machine machine) {
        Map<String, Boolean> set = machine.policy().featureGates();
        Boolean given = set.get(name);
        if (given != null && gate != Gate.ABSENT) {
            return List.of(given);
        }
        return switch (gate) {
            case ABSENT -> List.of(false);
            case ALPHA -> List.of(set.getOrDefault(KubeletPolicy.ALL_ALPHA, false));
            case BETA_OFF, BETA_ON -> List.of(set.getOrDefault(KubeletPolicy.ALL_BETA, gate == Gate.BETA_ON));
            case STABLE -> List.of(true);
            case UNKNOWN -> List.of(false, true);
        };
    }

    private static Row row(String version) {
        int minor = KubernetesVersion.minorOf(version);
        if (minor == 0) {
            return UNREADABLE;
        }
        return TABLE.reversed().stream()
                .filter(row -> row.minor() <= minor)
                .findFirst()
                .orElse(TABLE.getFirst());
    }
}
