package io.numaresources.e2e;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** What a role's processes use, as the host's kernel counts it. */
record Footprint(String role) {
    static final List<Footprint> ROLES =
            Stream.of("exporter", "operator", "extender").map(Footprint::new).toList();

    /** The largest over the role's processes, in MiB, of a line of /proc/PID/status such as VmRSS. */
    long mebibytes(String line) {
        return processes()
                .flatMap(process -> lines(Path.of("/proc", Long.toString(process.pid()), "status")))
                .filter(text -> text.startsWith(line + ":"))
                .mapToLong(text -> Long.parseLong(text.replaceAll("\\D", "")) >> 10)
                .max()
                .orElseThrow(() -> new AssertionError("no " + role + " runs"));
    }

    /** The mean over the role's processes. */
    Duration cpuTime() {
        return Duration.ofNanos((long) processes()
                .mapToLong(process ->
                        process.info().totalCpuDuration().orElseThrow().toNanos())
                .average()
                .orElseThrow());
    }

    private Stream<ProcessHandle> processes() {
        return ProcessHandle.allProcesses()
                .filter(process -> process.info().commandLine().orElse("").endsWith("@/app/launcher/" + role));
    }

    private static Stream<String> lines(Path file) {
        try {
            return Files.readAllLines(file).stream();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
