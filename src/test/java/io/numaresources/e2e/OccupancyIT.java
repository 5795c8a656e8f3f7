package io.numaresources.e2e;

import static io.numaresources.e2e.Workloads.boundTo;
import static io.numaresources.e2e.Workloads.on;
import static io.numaresources.e2e.Workloads.running;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What pods occupy is never forgotten, whatever hides it. */
class OccupancyIT {
    private static final Lab LAB = Lab.get();

    @RegisterExtension
    final Workloads pods = new Workloads();

    @BeforeEach
    void install() {
        Stack.install(LAB);
    }

    @Test
    void podsOfAnySchedulerStillCountAfterAFailoverAndAnExtenderRestart() {
        pods.place("ours", "8", on("node-0"));
        pods.place("theirs", "10", on("node-0").andThen(spec -> spec.setSchedulerName("default-scheduler")));

        LAB.client().resource(Schedulers.leader(LAB)).delete();
        pods.create("after-failover", "8", on("node-0"));
        pods.awaitWaiting("after-failover", "zones have 6 and 6 free");

        Schedulers.signal(LAB, Schedulers.leader(LAB), "extender", "SIGKILL");
        pods.create("after-restart", "7", on("node-0"));
        pods.awaitWaiting("after-restart", "zones have 6 and 6 free");
        pods.forceDelete("theirs");
        pods.awaitAdmitted("after-failover");
        pods.awaitAdmitted("after-restart");
    }

    @Test
    void aFinishedInitContainerKeepsItsCpus() {
        // The kubelet lists only the app container's 2 CPUs.
        pods.create("holder", "10 init + 2", on("node-0"));
        pods.awaitPhase("holder", "Running");
        pods.place("neighbour", "10", on("node-0"));
        FreshLedger.awaitReports(LAB);

        pods.create("too-big", "8", on("node-0"));

        pods.awaitWaiting("too-big", "zones have 4 and 6 free");
        pods.place("six", "6", on("node-0"));
        pods.place("three", "3", on("node-0"));
    }

    @Test
    void aReusedNameIsANewPod() {
        pods.place("db-0", "2", boundTo("node-0"));
        pods.place("other", "8", boundTo("node-0"));
        pods.forceDelete("db-0");

        pods.create("db-0", "10", boundTo("node-0"));
        pods.create("next", "8", on("node-0"));

        pods.awaitWaiting("next", "node (node-0): ");
        pods.awaitAdmitted("db-0");

        // A message is not rewritten for its numbers alone, and that one may be from before the report.
        FreshLedger.awaitReports(LAB);
        pods.create("later", "8", on("node-0"));
        pods.awaitWaiting("later", "zones have 6 and 6 free");
        assertThat(pods.of("next").getFirst().getSpec().getNodeName()).isNull();
    }

    @Test
    void aTerminatingPodHoldsItsZoneUntilItEndsOrIsForcedOut() {
        pods.create(
                "slow",
                "10",
                boundTo("node-0")
                        .andThen(running("sleep 999d"))
                        .andThen(spec -> spec.setTerminationGracePeriodSeconds(600L)));
        pods.awaitPhase("slow", "Running");
        pods.place("other", "10", boundTo("node-0"));
        pods.delete("slow");

        pods.create("next", "8", on("node-0"));
        pods.awaitWaiting("next", "zones have 4 and 6 free");

        pods.forceDelete("slow");
        pods.awaitAdmitted("next");
    }

    @Test
    void aBindWhoseOutcomeIsUnknownKeepsItsRoom() {
        pods.place("filler", "10", boundTo("node-0"));
        // A webhook that cannot be reached makes the API server answer 500, which proves nothing about the bind.
        String webhook = """
                apiVersion: admissionregistration.k8s.io/v1
                kind: ValidatingWebhookConfiguration
                metadata: {name: binds-fail}
                webhooks:
                  - name: binds-fail.numaresources.io
                    admissionReviewVersions: [v1]
                    sideEffects: None
                    clientConfig: {url: "https://127.0.0.1:1/"}
                    matchConditions: [{name: one-pod, expression: "request.name == 'unsure'"}]
                    rules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods/binding]}]
                """;
        LAB.apply(webhook);
        try {
            LAB.await(
                    "the webhook to be in force",
                    () -> LAB.tryKubectl(
                                    "{\"metadata\":{\"name\":\"unsure\"},\"target\":{\"name\":\"node-0\"}}",
                                    "create",
                                    "--raw",
                                    "/api/v1/namespaces/" + pods.namespace() + "/pods/unsure/binding",
                                    "-f",
                                    "-")
                            .err()
                            .contains("failed calling webhook"));
            pods.create("unsure", "10", on("node-0"));
            pods.awaitWaiting("unsure", "failed calling webhook");
            pods.create("rival", "8", on("node-0"));
            pods.awaitWaiting("rival", "zones have 4 and 6 free");
        } finally {
            LAB.delete(webhook);
        }
        pods.awaitAdmitted("unsure");
        assertThat(pods.of("rival").getFirst().getSpec().getNodeName()).isNull();
    }
}
