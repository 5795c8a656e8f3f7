package io.numaresources.cli;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** The command by which kubectl completes a plugin's arguments, through bin/kubectl_complete-numa. */
@Command(name = "__complete", hidden = true)
@SuppressWarnings("NullAway.Init") // picocli fills the fields
final class CompleteCommand implements Runnable {
    private static final String THEN_FILES = ":0";
    private static final String NO_FILES = ":4";

    @Parameters
    private List<String> words = new ArrayList<>();

    @Spec
    private CommandSpec command;

    @Override
    public void run() {
        String partial = words.isEmpty() ? "" : words.getLast();
        CommandLine chosen = words.size() > 1 ? command.root().subcommands().get(words.getFirst()) : null;
        OptionSpec option =
                chosen == null ? null : chosen.getCommandSpec().optionsMap().get(words.get(words.size() - 2));
        boolean wantsValue = option != null && option.arity().min() > 0;
        Stream<String> candidates;
        if (option != null && wantsValue) {
            candidates = Stream.ofNullable(option.type().getEnumConstants())
                    .flatMap(Arrays::stream)
                    .map(String::valueOf);
        } else if (chosen != null) {
            candidates = chosen.getCommandSpec().options().stream().map(OptionSpec::longestName);
        } else {
            candidates = command.root().subcommands().keySet().stream().filter(name -> !name.equals(command.name()));
        }
        PrintWriter out = command.commandLine().getOut();
        candidates.filter(candidate -> candidate.startsWith(partial)).sorted().forEach(out::println);
        out.println(option != null && option.paramLabel().equals("FILE") ? THEN_FILES : NO_FILES);
    }
}
