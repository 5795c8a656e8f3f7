package io.numaresources.health;

import static io.numaresources.health.TopologyConditions.RESTART_SAFE;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.EventBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.numaresources.api.TopologyStatus;
import io.numaresources.topology.PodName;
import org.junit.jupiter.api.Test;

class RestartTest {
    private static final TopologyStatus.Pod LARGE = new TopologyStatus.Pod("default", "large", "a", 14L);

    private final SurveyedCluster cluster = new SurveyedCluster();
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
        cluster.put(node).survey.kills().putEvent(rejection("large"));
        cluster.ledger.removePod(new PodName("default", "large"));

        assertThat(cluster.health().status().killedByRestart()).containsExactly(LARGE);

        cluster.survey.kills().removeEvent(rejection("large").getMetadata());
        assertThat(cluster.health().killedByRestart()).isEmpty();
    }

    @Test
    void aRestartedOperatorStillKnowsWhyAPodShowsAsSucceeded() {
        cluster.survey.kills().putEvent(rejection("large"));
        cluster.put(node)
                .put(ModelNode.pod("large", "14", "a", "Succeeded"))
                .put(ModelNode.pod("small", "4", "a", "Succeeded"));

        assertThat(cluster.health().status().killedByRestart()).containsExactly(LARGE);
        assertThat(cluster.status(RESTART_SAFE)).isEqualTo("True PodsWereKilled");
    }

    @Test
    void aPodThatNeverRanWasRefusedAndNotKilled() {
        Pod odd = ModelNode.pod("odd", "3", "a", "Pending");
        cluster.put(node).put(odd).survey.kills().putEvent(rejection("odd"));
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
        cluster.put(node).survey.kills().putEvent(old);

        assertThat(cluster.health().killedByRestart()).isEmpty();
    }

    @Test
    void theRiskAndTheKillAreEachAnnouncedOnce() {
        NodeHealth atRisk = cluster.put(node).node("a");
        cluster.survey.kills().putEvent(rejection("large"));
        NodeHealth killed = cluster.node("a");

        assertThat(Announcements.between(null, atRisk)).extracting("reason").containsExactly(Announcements.AT_RISK);
        assertThat(Announcements.between(atRisk, killed)).extracting("reason").containsExactly(Announcements.KILLED);
        assertThat(Announcements.between(killed, killed)).isEmpty();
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
