package io.numaresources.e2e;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A kube-scheduler with Kubernetes' default profile, but our client limits. */
final class DefaultScheduler implements AutoCloseable {
    static final String NAME = "default-scheduler";

    private final Process process;

    /** The lab's own must have been stopped. Unless it is to score {@code everyNode}, it samples them as it does by default. */
    DefaultScheduler(Lab lab, boolean everyNode) throws IOException {
        Path config = Files.writeString(lab.state().resolve("compared-scheduler.yaml"), """
                apiVersion: kubescheduler.config.k8s.io/v1
                kind: KubeSchedulerConfiguration
                leaderElection: {leaderElect: false}
                clientConnection: {kubeconfig: "%s", qps: 1000, burst: 2000}
                percentageOfNodesToScore: %d
                """.formatted(
                        lab.state().resolve("kube-scheduler.kubeconfig"), everyNode ? 100 : 0));
        process = new ProcessBuilder("kube-scheduler", "--config=" + config, "--secure-port=0")
                .redirectErrorStream(true)
                .redirectOutput(lab.state().resolve("compared-scheduler.log").toFile())
                .start();
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
