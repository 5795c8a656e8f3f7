package io.numaresources.cli;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import picocli.CommandLine.Model.CommandSpec;

/** A printer of coloured and wrapped lines. It uses colour only on a terminal. */
final class Terminal {
    private static final int WIDTH = 110;
    private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\u202A-\\u202E\\u2066-\\u2069]");

    enum Style {
        PLAIN(0),
        BOLD(1),
        FAINT(2),
        RED(31),
        GREEN(32),
        YELLOW(33),
        CYAN(36);

        private final int code;

        Style(int code) {
            this.code = code;
        }
    }

    private final PrintWriter out;
    private final boolean coloured;
    private int column;

    Terminal(CommandSpec command) {
        out = command.commandLine().getOut();
        coloured = command.commandLine().getColorScheme().ansi().enabled();
    }

    /** Names and messages come from others, and must not steer the terminal. */
    static String printable(String text) {
        return UNPRINTABLE.matcher(text).replaceAll("?");
    }

    Terminal put(String text) {
        return put(Style.PLAIN, text);
    }

    Terminal put(Style style, String text) {
        String clean = printable(text);
        out.print(coloured && style != Style.PLAIN ? "\u001b[" + style.code + "m" + clean + "\u001b[0m" : clean);
        column += clean.length();
        return this;
    }

    /** Moves right to the column, if the line is not past it. */
    Terminal at(int target) {
        return put(" ".repeat(Math.max(0, target - column)));
    }

    Terminal end() {
        out.println();
        column = 0;
        return this;
    }

    /** Ends the line with the text, which goes on under its own start. */
    Terminal wrap(String text) {
        int start = column;
        for (String line : lines(text, Math.max(WIDTH / 2, WIDTH - start))) {
            at(start).put(line).end();
        }
        return this;
    }

    private static List<String> lines(String text, int width) {
        var lines = new ArrayList<String>();
        var line = new StringBuilder();
        for (String word : text.split(" ", -1)) {
            if (!line.isEmpty() && line.length() + 1 + word.length() > width) {
                lines.add(line.toString());
                line.setLength(0);
            }
            line.append(line.isEmpty() ? "" : " ").append(word);
        }
        lines.add(line.toString());
        return lines;
    }

    /** Prints rows under their headings, in columns. The last column is wrapped. */
    void table(List<String> headings, List<List<String>> rows) {
        var starts = new int[headings.size()];
        for (int i = 1; i < starts.length; i++) {
            int before = i - 1;
            starts[i] = starts[before]
                    + 2
                    + Stream.concat(Stream.of(headings), rows.stream())
                            .mapToInt(row -> row.get(before).length())
                            .max()
                            .orElse(0);
        }
        int indent = column;
        for (int i = 0; i < starts.length; i++) {
            at(indent + starts[i]).put(Style.BOLD, headings.get(i));
        }
        end();
        for (List<String> row : rows) {
            for (int i = 0; i < starts.length - 1; i++) {
                at(indent + starts[i]).put(row.get(i));
            }
            at(indent + starts[starts.length - 1]).wrap(row.getLast());
        }
    }
}
