package io.numaresources.e2e;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;

/** A JUnit listener that prints a line as each test starts and ends. Failsafe reports only once a class has ended. */
public final class ProgressListener implements TestExecutionListener {
    private final Map<TestIdentifier, Long> startNanos = new ConcurrentHashMap<>();
    private final AtomicInteger passed = new AtomicInteger();
    private final AtomicInteger failed = new AtomicInteger();

    @Override
    public void executionStarted(TestIdentifier test) {
        startNanos.put(test, System.nanoTime());
        if (test.isTest()) {
            System.out.println(nameOf(test) + " :: STARTED");
        }
    }

    @Override
    public void executionSkipped(TestIdentifier test, String reason) {
        System.out.println(nameOf(test) + " :: SKIPPED: " + reason);
    }

    @Override
    public void executionFinished(TestIdentifier test, TestExecutionResult result) {
        Duration time = Duration.ofNanos(System.nanoTime() - startNanos.remove(test));
        // A class gets a line only if its own set-up or clean-up failed.
        if (test.isTest() || result.getThrowable().isPresent()) {
            System.out.printf("%s :: %s in %d s%n", nameOf(test), result.getStatus(), time.toSeconds());
            result.getThrowable()
                    .ifPresent(cause -> cause.toString().lines().limit(4).forEach(System.out::println));
            switch (result.getStatus()) {
                case SUCCESSFUL -> passed.incrementAndGet();
                case FAILED -> failed.incrementAndGet();
                case ABORTED -> {}
            }
        }
    }

    @Override
    public void testPlanExecutionFinished(TestPlan plan) {
        System.out.printf("Test run finished: %d passed, %d failed%n", passed.get(), failed.get());
    }

    private static String nameOf(TestIdentifier test) {
        if (test.getSource().orElse(null) instanceof MethodSource method) {
            return method.getJavaClass().getSimpleName() + " > " + test.getDisplayName();
        }
        return test.getDisplayName();
    }
}
