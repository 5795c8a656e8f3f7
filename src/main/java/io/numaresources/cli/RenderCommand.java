package io.numaresources.cli;

import io.fabric8.kubernetes.api.model.KubernetesListBuilder;
import io.numaresources.render.scheduler.PlainYaml;
import io.numaresources.rollout.OfflineCheck;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The command {@code kubectl numa render}. */
@Command(
        name = "render",
        description = "Print the objects that the operator would make for a NUMAResourcesScheduler. Needs no cluster.",
        exitCodeListHeading = "Exit codes:%n",
        exitCodeList = {"0:rendered", "1:incompatible", "2:bad input"})
final class RenderCommand implements Callable<Integer> {
    static final String DEFAULT_NAMESPACE = "numaresources";

    @Mixin
    private OfflineOptions options = new OfflineOptions();

    @Mixin
    private Output output = new Output();

    @Option(
            names = {"-n", "--namespace"},
            paramLabel = "NAME",
            description = "The operator's namespace. Defaults to ${DEFAULT-VALUE}.")
    private String namespace = DEFAULT_NAMESPACE;

    @Option(
            names = "--operator-image",
            paramLabel = "IMAGE",
            description = "The operator's image, which the extender runs. Defaults to ${DEFAULT-VALUE}.")
    private String operatorImage = defaultOperatorImage();

    static String defaultOperatorImage() {
        return "localhost/numaresources-operator:" + KubectlNuma.Version.number();
    }

    @Override
    public Integer call() {
        if (!namespace.matches("[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?")) {
            throw new BadInputException(
                    "--namespace is %s; use lower-case letters, digits and '-'".formatted(namespace));
        }
        OfflineCheck check = options.check(options.read().scheduler, namespace, operatorImage);
        if (!check.problems().isEmpty()) {
            CheckCommand.print(check, null, output, output.err());
            return 1;
        }
        CheckCommand.lines(check).forEach(output.err()::println);
        if (output.isJson()) {
            output.json(new KubernetesListBuilder().withItems(check.objects()).build());
        } else {
            check.objects().forEach(object -> output.out().print("---\n" + PlainYaml.of(object)));
            output.out().flush();
        }
        return 0;
    }
}
