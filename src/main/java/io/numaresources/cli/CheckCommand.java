package io.numaresources.cli;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.numaresources.api.SchedulerImage;
import io.numaresources.compat.RolloutProblem;
import io.numaresources.compat.SchedulerVersion;
import io.numaresources.rollout.OfflineCheck;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** The command {@code kubectl numa check}. */
@Command(
        name = "check",
        description =
                "Say whether a NUMAResourcesScheduler would be rolled out, and a NUMAResourcesOperator accepted. Needs no cluster.",
        exitCodeListHeading = "Exit codes:%n",
        exitCodeList = {"0:compatible, or only the probe can tell", "1:incompatible", "2:bad input"})
final class CheckCommand implements Callable<Integer> {
    @Mixin
    private OfflineOptions options = new OfflineOptions();

    @Mixin
    private Output output = new Output();

    @JsonInclude(JsonInclude.Include.NON_NULL)
    private record CheckOutput(
            String verdict,
            @Nullable String image,
            @Nullable String version,
            String kubeVersion,
            List<RolloutProblem> problems,
            List<String> notes,
            @Nullable OperatorCheck operator) {}

    @Override
    public Integer call() {
        ResourceFile file = options.read();
        OperatorCheck operator = file.operator == null ? null : options.check(file.operator);
        boolean passes = operator == null || operator.problems().isEmpty();
        if (operator != null && file.scheduler == null && output.isJson()) {
            output.json(operator);
        } else if (file.scheduler != null) {
            // Neither the namespace nor the extender's image bears on the verdict.
            OfflineCheck check = options.check(
                    file.scheduler, RenderCommand.DEFAULT_NAMESPACE, RenderCommand.defaultOperatorImage());
            print(check, operator, output, output.out());
            passes &= check.problems().isEmpty();
        }
        if (operator != null && !output.isJson()) {
            operator.lines().forEach(output.out()::println);
        }
        return passes ? 0 : 1;
    }

    static void print(OfflineCheck check, @Nullable OperatorCheck operator, Output output, PrintWriter text) {
        if (output.isJson()) {
            String verdict = check.needsProbe() ? "NeedsProbe" : "Compatible";
            output.json(new CheckOutput(
                    check.problems().isEmpty() ? verdict : "Incompatible",
                    check.image().map(SchedulerImage::requested).orElse(null),
                    check.image().map(SchedulerImage::version).orElse(null),
                    check.kubeVersion(),
                    check.problems(),
                    check.notes(),
                    operator));
        } else {
            lines(check).forEach(text::println);
        }
    }

    static List<String> lines(OfflineCheck check) {
        List<String> lines = new ArrayList<>(List.of(headline(check)));
        check.problems().forEach(problem -> lines.add("  " + problem.reason() + ": " + problem.message()));
        check.notes().forEach(note -> lines.add("  Note: " + note));
        return lines;
    }

    private static String headline(OfflineCheck check) {
        SchedulerImage image = check.image().orElse(null);
        if (image == null) {
            return "Incompatible: the spec is not valid.";
        }
        if (check.needsProbe() && image.version().equals(SchedulerVersion.UNKNOWN)) {
            return "Needs the probe: the spec is valid, but %s cannot be identified by its name. The operator runs it before any rollout; or give --image-version."
                    .formatted(image.requested());
        }
        String verdict = check.needsProbe() ? "Needs the probe" : "Compatible";
        return "%s: %s, taken to be %s, on Kubernetes %s."
                .formatted(
                        check.problems().isEmpty() ? verdict : "Incompatible",
                        image.requested(),
                        image.version(),
                        check.kubeVersion());
    }
}
