package io.numaresources.cli;

import io.numaresources.cli.Terminal.Style;
import io.numaresources.kubelet.ErrorWording;
import io.numaresources.whatif.ClusterFacts;
import io.numaresources.whatif.Drain;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** The command {@code kubectl numa can-drain}. */
@Command(
        name = "can-drain",
        description = "Say whether all the pods of some nodes fit elsewhere at once. It changes nothing.",
        exitCodeListHeading = "Exit codes:%n",
        exitCodeList = {"0:they do", "1:a pod would stay Pending, or a disruption budget holds it", "2:bad input"})
final class CanDrainCommand implements Callable<Integer> {
    @Parameters(arity = "1..*", paramLabel = "NODE", description = "The nodes to drain together.")
    private List<String> names = new ArrayList<>();

    @Mixin
    private ClusterOptions options = new ClusterOptions();

    @Mixin
    private Output output = new Output();

    @Override
    public Integer call() {
        boolean json = output.isJson();
        ClusterFacts cluster = options.snapshot().facts();
        Set<String> nodes =
                names.stream().map(name -> name.replaceFirst("^nodes?/", "")).collect(Collectors.toSet());
        for (String node : nodes) {
            if (cluster.cache().node(node).isEmpty()) {
                throw new BadInputException("there is no node " + node);
            }
        }
        if (cluster.pods().isEmpty()) {
            throw new BadInputException(
                    "the dump has no pods, so what a drain would move is unknown; make one with: " + DumpFile.HOW);
        }
        Drain drain = Drain.of(cluster, nodes);
        if (json) {
            output.json(drain);
        } else {
            var screen = output.terminal();
            print(drain.pods(), screen);
            screen.put(drain.canDrain() ? Style.GREEN : Style.RED, verdict(drain))
                    .end();
        }
        return drain.canDrain() ? 0 : 1;
    }

    private static String verdict(Drain drain) {
        if (drain.pods().isEmpty()) {
            return "Yes: no pod needs to move.";
        }
        if (drain.canDrain()) {
            List<String> flags = neededFlags(drain.pods());
            return flags.isEmpty()
                    ? "Yes: every pod fits elsewhere."
                    : "Yes: every pod fits elsewhere, but the drain needs %s.".formatted(ErrorWording.list(flags));
        }
        long stuck = drain.pods().stream().filter(move -> !move.goes()).count();
        return "No: %d of %d pods cannot move.".formatted(stuck, drain.pods().size());
    }

    private static List<String> neededFlags(List<Drain.Move> moves) {
        var flags = new ArrayList<String>();
        if (!moves.stream().allMatch(Drain.Move::hasController)) {
            flags.add("--force");
        }
        if (moves.stream().anyMatch(Drain.Move::hasEmptyDir)) {
            flags.add("--delete-emptydir-data");
        }
        return flags;
    }

    static void print(List<Drain.Move> moves, Terminal screen) {
        if (!moves.isEmpty()) {
            screen.table(
                    List.of("POD", "FROM", "TO"),
                    moves.stream()
                            .map(move -> List.of(move.pod(), move.from(), destination(move)))
                            .toList());
            screen.end();
        }
    }

    private static String destination(Drain.Move move) {
        String zones = move.zones().stream().map(String::valueOf).collect(Collectors.joining(","));
        String place = move.to() == null
                ? "stays Pending: " + move.reason()
                : move.to() + (zones.isEmpty() ? "" : (move.zones().size() == 1 ? ", zone " : ", zones ") + zones);
        return Stream.concat(
                        Stream.concat(
                                Stream.of(place),
                                Stream.ofNullable(move.heldBy()).map(why -> "held: " + why)),
                        move.warnings().stream())
                .collect(Collectors.joining("; "));
    }
}
