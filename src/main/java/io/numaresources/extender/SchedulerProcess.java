package io.numaresources.extender;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/** The kube-scheduler in this pod, whose containers share a process namespace. */
final class SchedulerProcess {
    /** kube-scheduler gives its own server five seconds to stop. */
    private static final Duration GRACE = Duration.ofSeconds(7);

    private final Supplier<Stream<ProcessHandle>> processes;
    private final String argument;

    /** The argument is one that only kube-scheduler was started with. An empty one matches no process. */
    SchedulerProcess(Supplier<Stream<ProcessHandle>> processes, String argument) {
        this.processes = processes;
        this.argument = argument;
    }

    /** Stops it as a kubelet would, so that it releases its lease. If the pod lives on, the kubelet starts it again. */
    void stop() {
        List<ProcessHandle> found = find();
        if (found.isEmpty()) {
            LoggerFactory.getLogger(SchedulerProcess.class).warn("Found no kube-scheduler to stop");
        }
        found.forEach(ProcessHandle::destroy);
        CompletableFuture.allOf(found.stream().map(ProcessHandle::onExit).toArray(CompletableFuture<?>[]::new))
                .completeOnTimeout(null, GRACE.toSeconds(), TimeUnit.SECONDS)
                .join();
        found.forEach(ProcessHandle::destroyForcibly);
    }

    /** Kills it, which the operator does not take for a fault of its revision. The kubelet starts it again. */
    void kill() {
        find().forEach(ProcessHandle::destroyForcibly);
    }

    List<ProcessHandle> find() {
        return processes
                .get()
                .filter(process -> !argument.isEmpty()
                        && List.of(process.info().commandLine().orElse("").split(" "))
                                .contains(argument))
                .toList();
    }
}
