package io.numaresources.health.nodes;

import static io.numaresources.health.nodes.TopologyConditions.RESTART_SAFE;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.EventBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.numaresources.api.TopologyStatus;
import io.numaresources.k8s.PodName;
import org.junit.jupiter.api.Test;

class RestartImpactTest {
    private static final TopologyStatus.Pod LARGE = new TopologyStatus.Pod("default", "large", "a", 14L);

    private final TrackedCluster cluster = new TrackedCluster();
    private final ModelNode node = ModelNode.wholeCores("a").run("large", "14").run("small", "4");

    @Test
    void onlyAPodThatHoldsMoreThanIsFreeIsAtRisk() {
        cluster.put(node, new ModelNode("threads").run("safe", "14").run("other", "16"));

        assertThat(cluster.health().status().restartRisks()).containsExactly(LARGE);
        assertThat(cluster.status(RESTART_SAFE)).isEqualTo("False PodsAtRisk");
        assertThat(cluster.condition(RESTART_SAFE).getMessage())
                .contains("default/large (14 CPUs on a)", "drain")
                .doesNotContain("small");

        cluster.put(ModelNode.pod("small", "4", "a", "Succeeded"));
        assertThat(cluster.status(RESTART_SAFE)).isEqualTo("True RestartSafe");
    }

    @Test
    void safetyIsNotClaimedWhereNoReportTellsTheSettings() {
        cluster.put(node).put(node.foreignReport());

        assertThat(cluster.status(RESTART_SAFE)).isEqualTo("Unknown SettingsUnknown");
    }

    @Test
    void aKilledPodIsRememberedPastItsDeletionUntilTheEventExpires() {
        cluster.put(node).tracker.kills().putEvent(rejection("large"));
        cluster.cache.removePod(new PodName("default", "large"));

        assertThat(cluster.health().status().killedByRestart()).containsExactly(LARGE);

        cluster.tracker.kills().removeEvent(rejection("large").getMetadata());
        assertThat(cluster.health().killedByRestart()).isEmpty();
    }

    @Test
    void aRestartedOperatorStillKnowsWhyAPodShowsAsSucceeded() {
        cluster.tracker.kills().putEvent(rejection("large"));
        cluster.put(node)
                .put(ModelNode.pod("large", "14", "a", "Succeeded"))
                .put(ModelNode.pod("small", "4", "a", "Succeeded"));

        assertThat(cluster.health().status().killedByRestart()).containsExactly(LARGE);
        assertThat(cluster.status(RESTART_SAFE)).isEqualTo("True PodsWereKilled");
    }

    @Test
    void aPodThatNeverRanWasRejectedAndNotKilled() {
        Pod odd = ModelNode.pod("odd", "3", "a", "Pending");
        cluster.put(node).put(odd).tracker.kills().putEvent(rejection("odd"));
        assertThat(cluster.health().killedByRestart()).isEmpty();

        odd.setStatus(odd.getStatus()
                .edit()
                .withPhase("Failed")
                .withReason(RestartKills.EVENT_REASON)
                .build());
        assertThat(cluster.put(odd).health().killedByRestart()).isEmpty();
        assertThat(cluster.verdict("a")).isEqualTo("Warning KubeletRefusals");
    }

    @Test
    void anEventAboutAnEarlierPodOfTheSameNameIsIgnored() {
        Event old = rejection("large");
        old.getInvolvedObject().setUid("earlier");
        cluster.put(node).tracker.kills().putEvent(old);

        assertThat(cluster.health().killedByRestart()).isEmpty();
    }

    @Test
    void theRiskAndTheKillAreEachAnnouncedOnce() {
        NodeHealth atRisk = cluster.put(node).node("a");
        cluster.tracker.kills().putEvent(rejection("large"));
        NodeHealth killed = cluster.node("a");

        assertThat(NodeEventRules.between(null, atRisk)).extracting("reason").containsExactly(NodeEventRules.AT_RISK);
        assertThat(NodeEventRules.between(atRisk, killed)).extracting("reason").containsExactly(NodeEventRules.KILLED);
        assertThat(NodeEventRules.between(killed, killed)).isEmpty();
    }

    private static Event rejection(String pod) {
        return new EventBuilder()
                .withNewMetadata()
                .withNamespace("default")
                .withName(pod + ".1")
                .endMetadata()
                .withNewInvolvedObject()
                .withNamespace("default")
                .withName(pod)
                .withUid("uid-" + pod)
                .endInvolvedObject()
                .withReason(RestartKills.EVENT_REASON)
                .build();
    }
}
