package io.numaresources.rollout;

import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** How an image behaves in a {@link World}. It starts out as a sound scheduler. */
final class FakeImage {
    String id;
    String binary = "/bin/kube-scheduler";
    String version;
    boolean hangs;

    /** From a configuration to what the scheduler says when it rejects it, or null. */
    UnaryOperator<String> rejection = _ -> null;

    /** From a configuration to what the scheduler says when it crashes on a real run, or null. */
    UnaryOperator<String> crash = _ -> null;

    /** Whether a real run with this configuration looks healthy and never takes its lease. */
    Predicate<String> stalls = _ -> false;

    /** What a real run logs when it does not crash. */
    String log = "E0101 10:00:00.0 1 reflector.go:1] failed to list *v1.CSINode";

    FakeImage(String name, String version) {
        if (name.startsWith("registry.k8s.io/kube-scheduler")) {
            binary = "/usr/local/bin/kube-scheduler";
        }
        this.id = "sha256:" + "%064x".formatted(name.hashCode() & 0xffffffffL);
        this.version = "version.Info{Major:\"\", Minor:\"\", GitVersion:\"v%s\"}".formatted(version);
    }

    FakeImage refusing(String word, String error) {
        rejection = config -> config.contains(word) ? error : null;
        return this;
    }

    FakeImage crashingOn(String word) {
        crash = config -> config.contains(word) ? "panic: boom" : null;
        return this;
    }
}
