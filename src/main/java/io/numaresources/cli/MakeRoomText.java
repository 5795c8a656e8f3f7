package io.numaresources.cli;

import io.numaresources.cli.Terminal.Style;
import io.numaresources.whatif.Drain;
import io.numaresources.whatif.MoveSearch;
import java.util.ArrayList;
import java.util.List;

/**
 * The steps that {@code explain} gives under "To make room". Each waits for the one before, so that the pods are bound in the
 * order in which the search has played them.
 */
record MakeRoomText(MoveSearch.Advice advice) {
    void print(Terminal screen) {
        screen.put(Style.CYAN, "To make room: ")
                .wrap("take these steps in order. Nothing has been changed."
                        + (advice.fewest() ? "" : " The search was cut short, so fewer moves may do."));
        List<String> steps = steps();
        for (int i = 0; i < steps.size(); i++) {
            screen.at(2).put((i + 1) + ". ").wrap(steps.get(i));
        }
        CanDrainCommand.print(advice.moves(), screen.end());
    }

    private List<String> steps() {
        var steps = new ArrayList<String>();
        steps.add("Cordon %s.".formatted(advice.node()));
        advice.moves().forEach(move -> steps.add(staysOnTheNode(move) ? holdBack(move) : moveAway(move)));
        steps.add("Uncordon %s, and wait until your pod is bound.".formatted(advice.node()));
        advice.moves().stream().filter(this::staysOnTheNode).forEach(move -> steps.add(bringBack(move)));
        return steps;
    }

    private boolean staysOnTheNode(Drain.Move move) {
        return advice.node().equals(move.to());
    }

    private static String moveAway(Drain.Move move) {
        return move.hasController()
                ? "Delete %s, and wait until it is gone and its replacement is bound.".formatted(move.pod())
                : "%s Create it again, and wait until it is bound.".formatted(saveAndDelete(move));
    }

    /** The deletion comes first, as a workload with several replicas could otherwise scale down by another pod. */
    private static String holdBack(Drain.Move move) {
        return move.hasController()
                ? "Delete %s, and wait until it is gone. Its Pending replacement could retake the room, so scale its workload down until that is gone too."
                        .formatted(move.pod())
                : saveAndDelete(move);
    }

    private static String bringBack(Drain.Move move) {
        return move.hasController()
                ? "Scale the workload of %s up again, and wait until the new pod is bound.".formatted(move.pod())
                : "Create %s again, and wait until it is bound.".formatted(move.pod());
    }

    private static String saveAndDelete(Drain.Move move) {
        return "Save the manifest of %s without its nodeName, delete the pod, and wait until it is gone."
                .formatted(move.pod());
    }
}
