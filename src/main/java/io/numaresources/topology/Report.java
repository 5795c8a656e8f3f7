package io.numaresources.topology;

import java.util.List;

/**
 * What our exporter saw on a node.
 *
 * @param bootId the Node's when the pods were listed
 * @param group the exporter's node group
 * @param pods those that hold something or should, static pods, and pods that the API does not show
 */
public record Report(Machine machine, String bootId, String group, List<ListedPod> pods, List<ExporterProblem> problems)
        implements Reading {
    public Report {
        pods = List.copyOf(pods);
        problems = List.copyOf(problems);
    }
}
