package io.numaresources.health.exporters;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.numaresources.health.FirstSeenTimes;
import io.numaresources.health.exporters.DegradedCause.Reason;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ExporterConditionsTest {
    private static final Instant CREATED = Instant.parse("2026-01-01T00:00:00Z");
    private static final ExporterProgress READY = new ExporterProgress("a", true, 2, 2, 2, 2);

    @Test
    void healthyConditionsReadAsOpenShiftsGuideShowsThem() {
        assertThat(summary(List.of(READY)))
                .containsExactly(
                        "Available=True Available",
                        "Upgradeable=True Upgradeable",
                        "Progressing=False Progressing",
                        "Degraded=False Degraded",
                        "MachineConfigPoolPaused=False MachineConfigPoolPaused");
    }

    @Test
    void countsOfAnOlderSpecOrOfOlderPodsAreNotAvailability() {
        for (var behind :
                List.of(new ExporterProgress("a", false, 2, 2, 2, 2), new ExporterProgress("a", true, 2, 2, 1, 2))) {
            assertThat(summary(List.of(behind)))
                    .contains("Available=False DaemonSetIsUpdating", "Progressing=True DaemonSetIsUpdating");
        }
    }

    @Test
    void anEmptyGroupDegradesButLeavesTheOthersAvailable() {
        var empty = new ExporterProgress("b", true, 0, 0, 0, 0);
        var problem = new DegradedCause(Reason.NoMatchingNodes, "b is empty.");

        assertThat(summary(List.of(READY, empty), problem))
                .contains("Available=True Available", "Degraded=True NoMatchingNodes");
        assertThat(summary(List.of(empty), problem)).contains("Available=False NoMatchingNodes");
    }

    @Test
    void theWorstProblemGivesTheReason() {
        assertThat(summary(
                        List.of(READY),
                        new DegradedCause(Reason.CustomUserImage, ""),
                        new DegradedCause(Reason.TopologyApiUnusable, "")))
                .contains("Available=False TopologyApiUnusable", "Degraded=True TopologyApiUnusable");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            0  | {image: x, state: {waiting: {reason: ImagePullBackOff}}}                                   | cannot pull the image x
            0  | {image: x, state: {waiting: {reason: ErrImageNeverPull}}}                                  | cannot pull the image x
            0  | {image: x, state: {waiting: {reason: ImageInspectError}}}                                  | cannot pull the image x
            0  | {state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {reason: OOMKilled}}} | lack of memory
            0  | {state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {exitCode: 1, message: "start\\nbad socket\\n\\tat X"}}} | code 1: bad socket
            0  | {state: {waiting: {reason: CreateContainerError, message: no label}}}                      | cannot start: no label
            61 | {state: {waiting: {reason: ContainerCreating}}}                                            | kubeletRootDir
            61 | {state: {running: {}}, lastState: {terminated: {exitCode: 1}}}                             | keeps exiting
            61 | {state: {running: {}}}                                                                     | has published nothing
            """)
    void aTroubledPodIsNamedByItsNodeWithTheCause(int age, String container, String cause) {
        assertThat(atFirstLook(List.of(pod("node-7", container)), CREATED.plusSeconds(age)))
                .singleElement()
                .extracting(DegradedCause::message)
                .asString()
                .contains("on node-7 ", cause);
    }

    @Test
    void aPodThatIsJustStartingIsNoProblem() {
        assertThat(atFirstLook(
                        List.of(pod("n", "{state: {waiting: {reason: ContainerCreating}}}")), CREATED.plusSeconds(59)))
                .isEmpty();
    }

    @ParameterizedTest
    @ValueSource(ints = {-3600, 3600})
    void aNewPodGetsItsMinuteHoweverFarOffItsClockIs(int skew) {
        Instant seen = CREATED.plusSeconds(skew);
        List<Pod> pods = List.of(pod("n", "{state: {running: {}}}"));
        FirstSeenTimes firstSeen =
                ExporterPods.firstSeen(ExporterPods.firstSeen(FirstSeenTimes.NONE, List.of(), seen), pods, seen);

        assertThat(ExporterPods.problems(pods, firstSeen, seen.plusSeconds(59))).isEmpty();
        assertThat(ExporterPods.problems(pods, firstSeen, seen.plusSeconds(61))).hasSize(1);
    }

    @Test
    void manyNodesWithOneCauseMakeOneShortMessage() {
        List<Pod> pods = IntStream.range(0, 100)
                .mapToObj(i -> pod("n" + i, "{state: {waiting: {reason: ErrImagePull}}}"))
                .toList();

        assertThat(atFirstLook(pods, CREATED))
                .singleElement()
                .extracting(DegradedCause::message)
                .asString()
                .contains("and 95 more")
                .hasSizeLessThan(200);
    }

    private static List<DegradedCause> atFirstLook(List<Pod> pods, Instant now) {
        return ExporterPods.problems(pods, ExporterPods.firstSeen(FirstSeenTimes.NONE, pods, now), now);
    }

    private static List<String> summary(List<ExporterProgress> daemonSets, DegradedCause... problems) {
        return new ExporterConditions(daemonSets, List.of(problems), List.of(), false, List.of(), false)
                .conditions().stream()
                        .map(each -> each.getType() + "=" + each.getStatus() + " " + each.getReason())
                        .toList();
    }

    private static Pod pod(String node, String container) {
        return new KubernetesSerialization().unmarshal("""
                metadata: {name: exporter-%2$s, creationTimestamp: "%1$s"}
                spec: {nodeName: %2$s}
                status: {containerStatuses: [%3$s]}
                """.formatted(CREATED, node, container), Pod.class);
    }

    @Test
    void groupsThatHaveNoNodesYetAreAvailableAndNotDegraded() {
        var idle = new ExporterProgress("gpu", true, 0, 0, 0, 0);

        assertThat(new ExporterConditions(List.of(idle), List.of(), List.of("No nodes yet."), true, List.of(), false)
                        .conditions())
                .extracting(each -> each.getType() + "=" + each.getStatus() + " " + each.getMessage())
                .contains("Available=True 0 exporters are ready. No nodes yet.", "Degraded=False ");
    }
}
