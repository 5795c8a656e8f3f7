package io.numaresources.e2e;

import static io.numaresources.e2e.Workloads.boundTo;
import static io.numaresources.e2e.Workloads.on;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.http.HttpResponse;
import io.numaresources.api.Names;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** kube-scheduler 1.31 ignores changes to a pod's status, so the extender requeues a pod by an annotation. */
class OldSchedulerIT {
    private static final Lab LAB = Lab.get();
    private static final String IMAGE = "localhost/old/kube-scheduler:v1.31.4";
    private static final String NODE = "node-0";

    @RegisterExtension
    final Workloads pods = new Workloads();

    @AfterAll
    static void restore() {
        Schedulers.configure(LAB, "{\"imageSpec\": null}");
    }

    @Test
    void aPodIsBoundWhenNothingButAReportShowsItsRoom() {
        Stack.install(LAB);
        StandIns.stock(LAB, IMAGE, Lab.variable("TOOLS") + "/kubernetes-1.31/bin/kube-scheduler", "");
        Schedulers.configure(LAB, "{\"imageSpec\": \"" + IMAGE + "\"}");
        assertThat(new SchedulerUser(LAB).status().currentRevision().image().version())
                .contains("1.31");
        pods.place("stays", "8", boundTo(NODE));
        pods.place("goes", "10", boundTo(NODE));
        pods.create("waits", "8", on(NODE));
        pods.awaitWaiting("waits", "zones have 6 and 6 free");

        // With the exporter held still, kube-scheduler's own retry after the deletion comes too early.
        Pod exporter = Schedulers.exporterOn(LAB, NODE);
        Schedulers.signal(LAB, exporter, Names.EXPORTER_CONTAINER, "SIGSTOP");
        try {
            long filtered = filterCalls();
            pods.forceDelete("goes");
            LAB.await("that retry", () -> filterCalls() > filtered);
        } finally {
            Schedulers.signal(LAB, exporter, Names.EXPORTER_CONTAINER, "SIGCONT");
        }

        pods.awaitAdmitted("waits");
        assertThat(pods.of("waits").getFirst().getMetadata().getAnnotations())
                .containsKey("numaresources.io/RetryRequested");
    }

    private long filterCalls() {
        try (var metrics = new Metrics(LAB)) {
            Pod leader = Schedulers.leader(LAB);
            return ApiRequests.total(
                    LAB.awaitValue("a scrape", () -> metrics.scrape(leader), HttpResponse::isSuccessful)
                            .body()
                            .lines()
                            .filter(line -> line.startsWith("numa_extender_request_seconds_count{verb=\"filter\""))
                            .toList());
        }
    }
}
