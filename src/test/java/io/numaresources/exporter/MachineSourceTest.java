package io.numaresources.exporter;

import static org.assertj.core.api.Assertions.assertThat;

import io.numaresources.model.machine.CpuSet;
import io.numaresources.model.machine.Devices;
import io.numaresources.model.machine.KubeletPolicy;
import io.numaresources.model.machine.KubeletPolicy.Alignment;
import io.numaresources.model.machine.Machine;
import io.numaresources.model.machine.ZoneSet;
import io.numaresources.model.report.ExporterProblem;
import io.numaresources.scheduling.Machines;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MachineSourceTest {
    private static final Instant START = Instant.parse("2026-01-01T00:00:00Z");

    private final List<Boolean> askedWhileStarting = new ArrayList<>();
    private Map<PodResources.DeviceId, ZoneSet> devices = Map.of();
    private String configured = "restricted";
    private Path sysfs;
    private MachineSource source;

    @BeforeEach
    void start(@TempDir Path root) throws IOException {
        sysfs = root;
        SysfsFiles.write(sysfs, 8);
        source = new MachineSource(
                new Sysfs(sysfs),
                (_, starting) -> {
                    askedWhileStarting.add(starting);
                    if (configured == null) {
                        throw new UnreadableSourceException(ExporterProblem.Kind.ConfigurationUnreadable, "refused");
                    }
                    return SysfsFiles.policy("topologyManagerPolicy: " + configured);
                },
                Duration.ofSeconds(10));
    }

    @Test
    void theHardwareIsReadAgainOnlyAfterItsPeriod() throws Exception {
        read(0, 0);
        Files.writeString(sysfs.resolve("cpu/online"), "0-5");

        assertThat(read(0, 9).zones().getLast().cpus()).isEqualTo(CpuSet.parse("4-7"));
        assertThat(read(0, 10).zones().getLast().cpus()).isEqualTo(CpuSet.parse("4-5"));
    }

    @Test
    void settingsAreReadAgainOnlyWhenTheKubeletRestarts() throws Exception {
        read(0, 0);
        configured = "best-effort";

        assertThat(read(0, 60).policy().alignment()).isEqualTo(Alignment.RESTRICTED);
        assertThat(read(61, 61).policy().alignment()).isEqualTo(Alignment.BEST_EFFORT);
    }

    @Test
    void unreadableSettingsAreAProblemUntilTheyAreRead() throws Exception {
        read(0, 0);
        configured = null;

        KubeletPolicy unknown = read(100, 101).policy();
        assertThat(unknown.alignment()).isEqualTo(Alignment.UNKNOWN);
        assertThat(unknown.staticCpus()).isTrue();
        assertThat(source.problem()).map(ExporterProblem::message).contains("refused");

        configured = "none";
        assertThat(read(100, 120).policy().alignment()).isEqualTo(Alignment.NONE);
        assertThat(source.problem()).isEmpty();
        assertThat(askedWhileStarting).containsExactly(true, true, false);
    }

    @Test
    void aResourceOutlivesItsLastHealthyDevice() throws Exception {
        devices = Map.of(new PodResources.DeviceId("example.com/gpu", "0"), ZoneSet.of(1));
        assertThat(read(0, 0).devices()).containsExactly(new Devices("example.com/gpu", ZoneSet.of(1), 1));

        devices = Map.of();
        assertThat(read(0, 1).devices()).containsExactly(new Devices("example.com/gpu", ZoneSet.NONE, 0));
    }

    @Test
    void aResourceFromBeforeARebootIsKeptForAsLongAsTheKubeletWaitsForItsPlugin() throws Exception {
        source.remember(Machines.DEFAULT, START);

        assertThat(read(0, 1).devices()).containsExactly(new Devices(Machines.GPU, ZoneSet.NONE, 0));
        assertThat(read(0, 301).devices()).isEmpty();
    }

    private Machine read(int kubeletStarted, int now) throws UnreadableSourceException {
        return source.read(
                new NodeObjects.Self("uid", "boot", URI.create("https://127.0.0.1/configz"), "v1.34.3", Set.of()),
                START.plusSeconds(kubeletStarted),
                new PodResources.Allocatable(CpuSet.parse("2-7"), List.of(), devices),
                START.plusSeconds(now));
    }
}
