package io.numaresources.operator.topology;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.numaresources.api.NodeResourceTopology;
import io.numaresources.health.nodes.NodeEventRules;
import io.numaresources.health.nodes.NodeEventRules.Announcement;
import io.numaresources.health.nodes.NodeEventRules.Urgency;
import io.numaresources.health.nodes.NodeHealth;
import io.numaresources.health.nodes.NodeHealthTracker;
import io.numaresources.health.nodes.RestartImpact;
import io.numaresources.runtime.TokenBucket;
import io.numaresources.runtime.client.EventRecorder;
import java.time.Duration;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;

/** The sender of Events about what is new on each node. What is past its rate is dropped; status and metrics still count it. */
public final class NodeEvents {
    private static final int BURST = 25;
    private static final Duration INTERVAL = Duration.ofSeconds(2);

    private final EventRecorder events;
    private final BooleanSupplier leading;
    private final InstantSource clock;
    private final Map<String, NodeHealth> told = new HashMap<>();
    private final Set<String> untold = new HashSet<>();

    // They are apart, so that a flood of warnings cannot crowd out a closed node.
    private final TokenBucket urgent = new TokenBucket(BURST, INTERVAL);
    private final TokenBucket routine = new TokenBucket(BURST, INTERVAL);

    public NodeEvents(EventRecorder events, BooleanSupplier leading, InstantSource clock) {
        this.events = events;
        this.leading = leading;
        this.clock = clock;
    }

    /** A standby keeps the names until it leads. */
    void announce(Set<String> changed, NodeHealthTracker tracker) {
        untold.addAll(changed);
        if (leading.getAsBoolean()) {
            untold.forEach(name -> tracker.node(name).ifPresentOrElse(this::announce, () -> told.remove(name)));
            untold.clear();
        }
    }

    private void announce(NodeHealth node) {
        if (node.state() != NodeHealth.State.Pending) {
            for (Announcement news : NodeEventRules.between(told.put(node.name(), node), node)) {
                if ((news.urgency() == Urgency.URGENT ? urgent : routine).tryTake(clock.instant())) {
                    Thread.startVirtualThread(() -> events.record(
                            subject(news, node), news.urgency() != Urgency.NORMAL, news.reason(), news.message()));
                }
            }
        }
    }

    /** The pod that the news is of, or else the Node, or else the report that has outlived it. */
    private static HasMetadata subject(Announcement news, NodeHealth node) {
        RestartImpact.Victim victim = news.pod();
        HasMetadata subject =
                victim != null ? new Pod() : node.uid().isEmpty() ? new NodeResourceTopology() : new Node();
        subject.setMetadata(new ObjectMetaBuilder()
                .withNamespace(victim == null ? null : victim.pod().namespace())
                .withName(victim == null ? node.name() : victim.pod().name())
                .withUid(victim == null ? node.uid() : victim.uid())
                .build());
        return subject;
    }
}
