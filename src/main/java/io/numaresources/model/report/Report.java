package io.numaresources.model.report;

import io.numaresources.model.machine.HiddenState;
import io.numaresources.model.machine.Machine;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The report of our exporter on one node.
 *
 * @param bootId the Node's when the pods were listed
 * @param group the exporter's node group
 * @param pods those that hold something or should, static pods, and pods that the API does not show
 * @param extendedResources those that the Node offered before the kubelet was asked for its devices, so that one with no
 *     devices in the machine has no plugin; null if the exporter does not tell
 */
public record Report(
        Machine machine,
        String bootId,
        String group,
        List<ListedPod> pods,
        List<ExporterProblem> problems,
        HiddenState hidden,
        @Nullable Set<String> extendedResources)
        implements ParsedTopology {
    public Report {
        pods = List.copyOf(pods);
        problems = List.copyOf(problems);
        extendedResources = extendedResources == null ? null : Set.copyOf(extendedResources);
    }

    public Report(Machine machine, String bootId, String group, List<ListedPod> pods, List<ExporterProblem> problems) {
        this(machine, bootId, group, pods, problems, HiddenState.NONE, null);
    }

    public Report with(Machine other) {
        return new Report(other, bootId, group, pods, problems, hidden, extendedResources);
    }

    public Report withPods(List<ListedPod> others) {
        return new Report(machine, bootId, group, others, problems, hidden, extendedResources);
    }
}
