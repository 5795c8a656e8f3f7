package io.numaresources.e2e;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The CPU time that each program on the scheduling path has had so far. */
record CpuTimes(Map<String, Duration> byProgram) {
    private static final List<String> PROGRAMS =
            List.of("kube-apiserver", "etcd", "kube-scheduler", "launcher/extender", "launcher/operator");

    static CpuTimes now() {
        var times = new TreeMap<String, Duration>();
        ProcessHandle.allProcesses().forEach(process -> {
            String line = process.info().commandLine().orElse("") + " ";
            Duration time = process.info().totalCpuDuration().orElse(Duration.ZERO);
            if (process.equals(ProcessHandle.current())) {
                times.put("simulation", time);
            }
            PROGRAMS.stream()
                    .filter(program -> line.contains("/" + program + " "))
                    .findFirst()
                    .ifPresent(program -> times.merge(program.replace("launcher/", ""), time, Duration::plus));
        });
        return new CpuTimes(times);
    }

    /** In milliseconds for each pod. */
    String since(CpuTimes earlier, int pods) {
        return String.join(
                ", ",
                byProgram.entrySet().stream()
                        .map(now -> "%s %.1f"
                                .formatted(
                                        now.getKey(),
                                        now.getValue()
                                                        .minus(earlier.byProgram.getOrDefault(
                                                                now.getKey(), Duration.ZERO))
                                                        .toMillis()
                                                / (double) pods))
                        .toList());
    }

    Duration total() {
        return byProgram.entrySet().stream()
                .filter(program -> !program.getKey().equals("simulation"))
                .map(Map.Entry::getValue)
                .reduce(Duration.ZERO, Duration::plus);
    }
}
