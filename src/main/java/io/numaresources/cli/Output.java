package io.numaresources.cli;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.PrintWriter;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** A mixin: the option -o, and where a command prints. */
@SuppressWarnings("NullAway.Init") // picocli fills the fields
final class Output {
    private static final ObjectMapper JSON = new ObjectMapper();

    /** The text of render is YAML, so there yaml is another word for text. */
    enum Format {
        text,
        yaml,
        json
    }

    @Spec(Spec.Target.MIXEE)
    private CommandSpec command;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FORMAT",
            description = "text (the default) or json.")
    private Format format = Format.text;

    boolean isJson() {
        if (format == Format.yaml && !command.name().equals("render")) {
            throw new BadInputException("-o takes text or json; only render prints yaml");
        }
        return format == Format.json;
    }

    PrintWriter out() {
        return command.commandLine().getOut();
    }

    PrintWriter err() {
        return command.commandLine().getErr();
    }

    Terminal terminal() {
        return new Terminal(command);
    }

    void json(Object value) {
        out().println(JSON.valueToTree(value).toPrettyString());
    }
}
