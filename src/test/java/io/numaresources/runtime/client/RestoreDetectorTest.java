package io.numaresources.runtime.client;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RestoreDetectorTest {
    private String version = "1000";
    private String watched = "";
    private boolean serverUp = true;
    private boolean watching = true;
    private int requests;

    @ParameterizedTest
    @CsvSource({"1000, false", "1001, false", "100000000000000000000000, false", "999, true"})
    void onlyALowerVersionIsARestore(String next, boolean restored) {
        RestoreDetector detector = detector(1);
        assertThat(detector.tick()).isFalse();

        version = next;

        assertThat(detector.tick()).isEqualTo(restored);
        assertThat(detector.vouchesForWatches()).isEqualTo(!restored);
    }

    @Test
    void watchesThatComeBackAreNotTrustedUntilTheServerHasAnswered() {
        RestoreDetector detector = detector(1);
        detector.tick();
        watching = false;
        assertThat(detector.vouchesForWatches()).isFalse();

        watching = true;
        serverUp = false;
        assertThat(detector.vouchesForWatches()).isFalse();
        assertThat(detector.tick()).isFalse();
        assertThat(detector.vouchesForWatches()).isFalse();

        serverUp = true;
        assertThat(detector.tick()).isFalse();
        assertThat(detector.vouchesForWatches()).isTrue();
    }

    @Test
    void aBackupNewerThanTheLastCheckIsNoticedAsSoonAsTheWatchesAreBack() {
        RestoreDetector detector = detector(60);
        detector.tick();
        watched = "1050";
        watching = false;
        assertThat(detector.tick()).isFalse();

        version = "1020";
        watched = "";
        watching = true;

        assertThat(detector.tick()).isTrue();
    }

    @ParameterizedTest
    @CsvSource({"true, 2", "false, 8"})
    void aRoleOnEveryNodeAsksSeldomEvenWhenItGetsNoAnswer(boolean answers, int requestsIn120Ticks) {
        RestoreDetector detector = detector(60);
        serverUp = answers;

        IntStream.range(0, 120).forEach(_ -> detector.tick());

        assertThat(requests).isEqualTo(requestsIn120Ticks);
    }

    @Test
    void anIdleOperatorAsksOnlyAfterABreakOfItsWatch() {
        RestoreDetector detector = detector(Integer.MAX_VALUE);
        IntStream.range(0, 1_000).forEach(_ -> detector.tick());
        assertThat(requests).isOne();

        watching = false;
        detector.tick();
        watching = true;
        version = "900";

        assertThat(detector.tick()).isTrue();
    }

    private RestoreDetector detector(int ticksBetweenChecks) {
        return new RestoreDetector(this::answer, () -> watching, () -> watched, ticksBetweenChecks);
    }

    private String answer() {
        requests++;
        if (!serverUp) {
            throw new KubernetesClientException("connection refused");
        }
        return version;
    }
}
