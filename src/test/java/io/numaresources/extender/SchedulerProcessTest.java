package io.numaresources.extender;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class SchedulerProcessTest {
    private static final int ENDED_BY_SIGTERM = 143;

    private final List<Process> children = new ArrayList<>();

    @AfterEach
    void endChildren() {
        children.forEach(Process::destroyForcibly);
    }

    @Test
    void onlyTheProcessWithTheArgumentIsAskedToStop() throws IOException, InterruptedException {
        Process scheduler = sleep("600");
        Process other = sleep("6000");

        stop("600");

        assertThat(scheduler.waitFor()).isEqualTo(ENDED_BY_SIGTERM);
        assertThat(other.isAlive()).isTrue();
    }

    @Test
    void anExtenderThatIsToldNoArgumentStopsNothing() throws IOException {
        Process other = sleep("600");

        stop("");

        assertThat(other.isAlive()).isTrue();
    }

    private void stop(String argument) {
        new SchedulerProcess(() -> children.stream().map(Process::toHandle), argument).stop();
    }

    private Process sleep(String seconds) throws IOException {
        children.add(new ProcessBuilder("sleep", seconds).start());
        return children.getLast();
    }
}
