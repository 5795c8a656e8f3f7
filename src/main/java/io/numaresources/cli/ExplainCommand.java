package io.numaresources.cli;

import io.fabric8.kubernetes.api.model.Pod;
import io.numaresources.explain.ClusterSnapshot;
import io.numaresources.explain.Explanation;
import io.numaresources.k8s.PodName;
import io.numaresources.whatif.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command {@code kubectl numa explain}. */
@Command(
        name = "explain",
        description = "Say for each node whether a pod fits, in which zone or why not, and what would help.",
        exitCodeListHeading = "Exit codes:%n",
        exitCodeList = {"0:all the pods fit, or have a node", "1:a pod is held or does not fit", "2:bad input"})
final class ExplainCommand implements Callable<Integer> {
    @Parameters(
            arity = "0..1",
            paramLabel = "POD",
            description = "A pod of the cluster: NAME, pod/NAME or NAMESPACE/NAME.")
    private @Nullable String pod;

    @Option(
            names = {"-f", "--filename"},
            paramLabel = "FILE",
            description = "Pods, Deployments, Jobs or other workloads to try; - is standard input.")
    private @Nullable String file;

    @Option(names = "--all-nodes", description = "List every node, not only the twenty best.")
    private boolean allNodes;

    @Mixin
    private ClusterOptions options = new ClusterOptions();

    @Mixin
    private Output output = new Output();

    @Override
    public Integer call() {
        List<Explanation> explanations;
        if (pod != null && file == null) {
            explanations = List.of(ofPod(pod));
        } else if (file != null && pod == null) {
            explanations = ofFile(file);
        } else {
            throw new BadInputException("give either a pod's name or -f FILE");
        }
        if (output.isJson()) {
            output.json(Map.of("pods", explanations));
        } else {
            new ExplanationText(output.terminal(), allNodes).print(explanations);
        }
        return explanations.stream().allMatch(Explanation::passes) ? 0 : 1;
    }

    private List<Explanation> ofFile(String path) {
        List<Workload> workloads = options.workloads(path);
        return Explanation.of(workloads, options.snapshot());
    }

    private Explanation ofPod(String reference) {
        String name = reference.replaceFirst("^pods?/", "");
        String wanted = name.contains("/") ? name : options.namespace() + "/" + name;
        var found = new ArrayList<Pod>();
        ClusterSnapshot cluster = options.snapshot(object -> {
            if (object instanceof Pod each
                    && wanted.equals(PodName.of(each.getMetadata()).toString())) {
                found.add(each);
            }
        });
        if (found.isEmpty()) {
            throw new BadInputException(
                    "there is no pod %s; -n names another namespace, and -f takes a workload's manifest"
                            .formatted(wanted));
        }
        return Explanation.of("Pod " + wanted, found.getLast(), cluster);
    }
}
