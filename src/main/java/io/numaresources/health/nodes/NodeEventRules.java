package io.numaresources.health.nodes;

import io.numaresources.health.nodes.NodeHealth.State;
import io.numaresources.health.nodes.RestartImpact.Victim;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The rules for which changes of a node's health deserve an Event. */
public final class NodeEventRules {
    public static final String MENDED = "TopologyMended";
    public static final String AT_RISK = "KubeletRestartWouldKill";
    public static final String KILLED = "KilledByKubeletRestart";

    public enum Urgency {
        NORMAL,
        WARNING,
        /** Pods have died or cannot be placed. */
        URGENT
    }

    /** An Event about the pod or, without one, about the node. */
    public record Announcement(Urgency urgency, @Nullable Victim pod, String reason, String message) {}

    private NodeEventRules() {}

    /** Neither state may be Pending, which is no news. {@code told} is the last one announced. */
    public static List<Announcement> between(@Nullable NodeHealth told, NodeHealth node) {
        var news = new ArrayList<Announcement>();
        List<Finding> fresh = node.findings().stream()
                .filter(finding -> told == null || !told.has(finding.reason()))
                .toList();
        if (!fresh.isEmpty()) {
            Finding worst = fresh.getFirst();
            String rest = fresh.stream()
                    .skip(1)
                    .map(finding -> finding.reason().name())
                    .collect(Collectors.joining(", "));
            news.add(new Announcement(
                    worst.reason().closes() ? Urgency.URGENT : Urgency.WARNING,
                    null,
                    worst.reason().name(),
                    node.name() + ": " + worst.sentences() + (rest.isEmpty() ? "" : " Also: " + rest + ".")));
        } else if (told != null && isMended(told.state(), node.state())) {
            news.add(new Announcement(
                    Urgency.NORMAL,
                    null,
                    MENDED,
                    node.name() + (node.state() == State.Ready ? " has no fault left." : " takes pods again.")));
        }
        RestartImpact before = told == null ? RestartImpact.HARMLESS : told.restart();
        node.restart().killed().stream()
                .filter(victim -> !before.killed().contains(victim))
                .forEach(victim -> news.add(new Announcement(
                        Urgency.URGENT,
                        victim,
                        KILLED,
                        "This pod did not finish, whatever its phase: the kubelet of %s restarted and killed it, as %s. Fix: %s."
                                .formatted(node.name(), RestartImpact.RISK, RestartImpact.REMEDY))));
        node.restart().atRisk().stream()
                .filter(victim -> !before.atRisk().contains(victim))
                .forEach(victim -> news.add(new Announcement(
                        Urgency.WARNING,
                        victim,
                        AT_RISK,
                        "A kubelet restart or a reboot of %s would kill this pod: %s. Fix: %s."
                                .formatted(node.name(), RestartImpact.RISK, RestartImpact.REMEDY))));
        return news;
    }

    private static boolean isMended(State before, State after) {
        return after.shouldReport() && before.shouldReport() && after.compareTo(before) > 0;
    }
}
