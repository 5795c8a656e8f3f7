package io.numaresources.e2e;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What a role's processes use, as the host's kernel counts it. */
record Footprint(String role) {
    static final List<Footprint> ROLES =
            Stream.of("exporter", "operator", "extender").map(Footprint::new).toList();

    private static final long MILLIS_A_TICK = 10;

    /** The largest over the role's processes. */
    long mebibytes(String line) {
        return processes()
                .mapToLong(process -> mebibytes(process, line))
                .max()
                .orElseThrow(() -> new AssertionError("no " + role + " runs"));
    }

    /** The mean over the role's processes. */
    Duration cpuTime() {
        return Duration.ofNanos((long) processes()
                .mapToLong(process -> cpuTime(process).toNanos())
                .average()
                .orElseThrow());
    }

    Stream<ProcessHandle> processes() {
        return ProcessHandle.allProcesses()
                .filter(process -> process.info().commandLine().orElse("").endsWith("@/app/launcher/" + role));
    }

    /** A line of /proc/PID/status such as VmRSS, to the nearest MiB. */
    static long mebibytes(ProcessHandle process, String line) {
        return lines(file(process, "status"))
                .filter(text -> text.startsWith(line + ":"))
                .mapToLong(text -> Math.round(Long.parseLong(text.replaceAll("\\D", "")) / 1024.0))
                .sum();
    }

    static Duration cpuTime(ProcessHandle process) {
        return process.info().totalCpuDuration().orElseThrow();
    }

    /** From the kernel's ticks, as Java's start time may be off by a second. */
    static Duration age(ProcessHandle process) {
        long started = Long.parseLong(words(file(process, "stat")).get(21)) * MILLIS_A_TICK;
        double uptime = Double.parseDouble(words(Path.of("/proc/uptime")).getFirst());
        return Duration.ofMillis(Math.round(uptime * 1e3) - started);
    }

    /** From the process's routing table, as the API shows the address only later. */
    static String podAddress(ProcessHandle process) {
        List<String> table = lines(file(process, "net/fib_trie")).toList();
        return IntStream.range(1, table.size())
                .filter(row -> table.get(row).endsWith("/32 host LOCAL"))
                .mapToObj(row -> table.get(row - 1).replaceAll("[^0-9.]", ""))
                .filter(address -> !address.startsWith("127."))
                .findFirst()
                .orElseThrow();
    }

    private static Path file(ProcessHandle process, String name) {
        return Path.of("/proc", Long.toString(process.pid()), name);
    }

    private static List<String> words(Path file) {
        return List.of(lines(file).findFirst().orElseThrow().split(" ", -1));
    }

    private static Stream<String> lines(Path file) {
        try {
            return Files.readAllLines(file).stream();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
