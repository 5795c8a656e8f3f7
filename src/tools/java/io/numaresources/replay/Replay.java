package io.numaresources.replay;

import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/**
 * The command behind {@code make replay}. It exits with 0 if every decision agrees, 1 if some do not, and 2 if the file
 * is unusable.
 */
public final class Replay {
    private final PrintStream out;
    private int decisions;
    private int agreeing;
    private int byChance;

    private Replay(PrintStream out) {
        this.out = out;
    }

    public static void main(String[] args) {
        System.exit(run(args, System.out, System.err));
    }

    static int run(String[] args, PrintStream out, PrintStream err) {
        if (args.length != 1 || args[0].isBlank()) {
            err.println("usage: make replay FILE=recording.jsonl (lab/admissions.md describes the format)");
            return 2;
        }
        var replay = new Replay(out);
        String problem = "it holds no decisions";
        try (InputStream input = Files.newInputStream(Path.of(args[0]))) {
            Recording.read(input, replay::tally);
            if (replay.decisions > 0) {
                return replay.summarize();
            }
        } catch (NoSuchFileException _) {
            problem = "no such file";
        } catch (AccessDeniedException _) {
            problem = "permission denied";
        } catch (IOException | IllegalArgumentException e) {
            problem = String.valueOf(e.getMessage());
        }
        err.println(args[0] + ": " + problem);
        return 2;
    }

    private void tally(Sequence sequence) {
        for (Decision decision : Replayer.replay(sequence)) {
            decisions++;
            if (decision.disagreement().isPresent()) {
                out.println(sequence.label() + ", pod " + decision.step().name() + ": "
                        + decision.disagreement().get());
            } else {
                agreeing++;
                byChance += decision.byChance() ? 1 : 0;
            }
        }
    }

    private int summarize() {
        if (byChance > 0) {
            out.println("left to chance by the kubelet, and counted as one of the possible outcomes: " + byChance);
        }
        out.println(agreeing + " of " + decisions + " decisions agree");
        return agreeing == decisions ? 0 : 1;
    }
}
