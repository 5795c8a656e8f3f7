package io.numaresources.cli;

import static java.util.Objects.requireNonNullElse;

import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

/** The kubectl plugin. */
@Command(
        name = "kubectl-numa",
        description = "Checks and explains NUMA-aware scheduling.",
        mixinStandardHelpOptions = true,
        scope = ScopeType.INHERIT,
        versionProvider = KubectlNuma.Version.class,
        subcommands = {
            NodesCommand.class,
            ExplainCommand.class,
            CapacityCommand.class,
            CanDrainCommand.class,
            SimulateCommand.class,
            DumpCommand.class,
            CheckCommand.class,
            RenderCommand.class,
            CompleteCommand.class
        })
public final class KubectlNuma {
    static final int BAD_INPUT = 2;

    static final class Version implements CommandLine.IVersionProvider {
        static String number() {
            return requireNonNullElse(KubectlNuma.class.getPackage().getImplementationVersion(), "unpackaged");
        }

        @Override
        public String[] getVersion() {
            return new String[] {"kubectl-numa " + number()};
        }
    }

    private KubectlNuma() {}

    public static void main(String[] args) {
        try {
            System.exit(commandLine().execute(args));
        } catch (OutOfMemoryError _) {
            System.err.println(
                    "error: out of memory; give Java more with JAVA_TOOL_OPTIONS=-Xmx4g, or make a smaller dump with: "
                            + DumpFile.HOW);
            System.exit(BAD_INPUT);
        }
    }

    static CommandLine commandLine() {
        CommandLine completion = new CommandLine(new AutoComplete.GenerateCompletion());
        completion
                .getCommandSpec()
                .name("completion")
                .usageMessage()
                .description("Print completion for bash and zsh: source <(kubectl-numa completion)");
        return new CommandLine(new KubectlNuma())
                .addSubcommand(completion)
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                // Exit code 1 is a verdict, so no failure may use it.
                .setExitCodeExceptionMapper(_ -> BAD_INPUT)
                .setExecutionExceptionHandler((exception, command, _) -> {
                    if (!(exception instanceof BadInputException)) {
                        throw exception;
                    }
                    command.getErr().println("error: " + exception.getMessage());
                    return BAD_INPUT;
                });
    }
}
