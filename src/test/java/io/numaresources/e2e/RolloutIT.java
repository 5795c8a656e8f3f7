package io.numaresources.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.Pod;
import io.numaresources.api.NUMAResourcesScheduler;
import io.numaresources.api.SchedulerRollout;
import io.numaresources.api.SchedulerStatus;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Revisions that get past the probe. */
class RolloutIT {
    private static final Lab LAB = Lab.get();
    private static final SchedulerUser USER = new SchedulerUser(LAB);

    @RegisterExtension
    final Workloads pods = new Workloads();

    @BeforeAll
    static void install() {
        Stack.install(LAB);
    }

    @AfterAll
    static void restore() {
        USER.setSpec("");
        USER.awaitSettled();
    }

    @Test
    void theImageOfTheBugReportRollsOutOnEveryNodeOnceItCanBePulled() {
        USER.setSpec("schedulerInformer: Dedicated, imageSpec: '" + StandIns.tag("openshift") + "'");
        USER.await("Compatible", "False", "ImagePullFailed");

        StandIns.working(LAB, "openshift", "");
        SchedulerStatus status = USER.awaitSettled();

        assertThat(USER.pods())
                .hasSize(2)
                .allMatch(pod ->
                        pod.getSpec().getContainers().getFirst().getImage().equals(StandIns.tag("openshift")));
        assertThat(status.currentRevision()).isEqualTo(status.lastGoodRevision());
        assertThat(status.currentRevision().image().version()).isEqualTo("OpenShift 4.14");
        assertThat(status.currentRevision().image().binary()).isEqualTo("/bin/kube-scheduler");
        assertThat(USER.shownConfiguration())
                .contains("NodeResourceTopologyMatch")
                .doesNotContain("informerMode");
        assertThat(USER.pods().getFirst().getSpec().getContainers().getFirst().getEnv())
                .contains(new EnvVar("NRT_ENABLE_INFORMER", "true", null));
        assertThat(USER.condition("DedicatedInformerActive").getStatus()).isEqualTo("True");
        assertThat(USER.condition("Upgradeable").getReason()).isEqualTo("VersionSkew");
        USER.awaitEvents("ImagePullFailed", "Identifying", "Probing", "Trial", "RollingOut", "RolledOut");
        PodTraffic.assertBinds(LAB);
        assertThatAReportAloneRequeuesAPod();
    }

    /** This image's kube-scheduler ignores changes to a pod's status. */
    private void assertThatAReportAloneRequeuesAPod() {
        pods.place("stays", "10", Workloads.on("node-0"));
        pods.place("goes", "10", Workloads.on("node-0"));
        FreshLedger.awaitReports(LAB);
        var exporter = Schedulers.exporterOn(LAB, "node-0");
        Schedulers.signal(LAB, exporter, "resource-topology-exporter", "SIGSTOP");
        try {
            pods.forceDelete("goes");
            pods.create("waits", "8", Workloads.on("node-0"));
            pods.awaitWaiting("waits", "node (node-0): ");
        } finally {
            Schedulers.signal(LAB, exporter, "resource-topology-exporter", "SIGCONT");
        }
        pods.awaitAdmitted("waits");
    }

    @Test
    void aRevisionThatCrashesOnlyForRealIsRolledBackWhilePodsAreBound() {
        String image =
                StandIns.working(LAB, "crashes-live", "if live; then echo 'panic: only in production' >&2; exit 2; fi");
        USER.setSingle("");
        String good = USER.awaitSettled().currentRevision().name();
        List<String> containers = USER.containers();

        try (PodTraffic traffic = new PodTraffic(LAB).steadily()) {
            USER.setSingle("imageSpec: '" + image + "'");

            assertThat(USER.await("Degraded", "True", "RolledBack").getMessage())
                    .contains("crashed", "panic: only in production");
            LAB.await("only the old pod to be left", () -> USER.containers().equals(containers));
            assertThat(traffic.awaitAllBound()).isGreaterThan(2);
        }
        assertThat(USER.status().currentRevision().name()).isEqualTo(good);
        assertThat(USER.status().rollout())
                .extracting(SchedulerRollout::stage, SchedulerRollout::retryAt)
                .containsExactly("Failed", null);
        assertThat(USER.condition("Available").getStatus()).isEqualTo("True");
    }

    @Test
    void aRevisionThatCrashesOnlyAfterItsRolloutIsRolledBackToo() {
        String image = StandIns.working(
                LAB,
                "crashes-later",
                "if live; then (schedule) & sleep 12; echo 'panic: after a while' >&2; exit 2; fi");
        USER.setSingle("");
        String good = USER.awaitSettled().currentRevision().name();

        try (PodTraffic traffic = new PodTraffic(LAB).steadily()) {
            USER.setSingle("imageSpec: '" + image + "'");

            assertThat(USER.await("Degraded", "True", "RolledBack").getMessage())
                    .contains("panic: after a while");
            assertThat(traffic.awaitAllBound()).isGreaterThan(2);
        }
        assertThat(USER.status().currentRevision().name()).isEqualTo(good);
    }

    @Test
    void killingTheOperatorAtEveryStageLeadsToTheSameEndEvenOnOneNode() {
        try (PodTraffic traffic = new PodTraffic(LAB)) {
            USER.setSpec(
                    "logLevel: Debug, scoringStrategy: {type: MostAllocated}, nodeSelector: {kubernetes.io/hostname: node-1}");
            for (String stage : List.of("Identifying", "Probing", "Trial", "RollingOut")) {
                Pod dead = killOperatorAt(stage);
                assertThat(USER.status().rollout().stage()).isEqualTo(stage);
                traffic.add();
                replaceOperator(dead);
            }
            SchedulerStatus status = USER.awaitSettled();

            assertThat(USER.pods()).singleElement().satisfies(pod -> {
                assertThat(pod.getSpec().getNodeName()).isEqualTo("node-1");
                assertThat(pod.getMetadata().getLabels())
                        .containsEntry(
                                "numaresources.io/revision",
                                status.lastGoodRevision().name());
                assertThat(pod.getSpec().getContainers().getFirst().getArgs()).contains("-v=4");
            });
            assertThat(USER.shownConfiguration()).contains("type: MostAllocated");
            assertThat(traffic.awaitAllBound()).isEqualTo(5);
            USER.awaitNoProbeLeft();
        }
    }

    /** Stages last only seconds, so the operator is held at each by its pause annotation until it is killed. */
    private static Pod killOperatorAt(String stage) {
        LAB.client()
                .resources(NUMAResourcesScheduler.class)
                .withName(SchedulerUser.NAME)
                .waitUntilCondition(
                        resource -> resource.getStatus().rollout() != null
                                && stage.equals(resource.getStatus().rollout().stage()),
                        Lab.PATIENCE.toSeconds(),
                        TimeUnit.SECONDS);
        USER.setPaused(true);
        Pod operator = Stack.awaitOperator(LAB, Stack.NAMESPACE);
        Schedulers.signal(LAB, operator, "manager", "SIGKILL");
        return operator;
    }

    /** Spares the test the kubelet's back-off and the wait for the dead operator's lease. */
    private static void replaceOperator(Pod dead) {
        LAB.client().resource(dead).withGracePeriod(0).delete();
        LAB.client().leases().inNamespace(Stack.NAMESPACE).list().getItems().stream()
                .filter(lease ->
                        dead.getMetadata().getName().equals(lease.getSpec().getHolderIdentity()))
                .forEach(lease -> LAB.client().resource(lease).delete());
        USER.setPaused(false);
    }
}
