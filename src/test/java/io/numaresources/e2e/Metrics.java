package io.numaresources.e2e;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.http.HttpResponse;
import io.numaresources.api.Names;
import io.numaresources.runtime.metrics.Scraper;

/** A ServiceAccount that may scrape our pods, for as long as this is open. */
public final class Metrics implements AutoCloseable {
    private static final String ACCOUNT = """
            apiVersion: v1
            kind: ServiceAccount
            metadata: {name: scraper, namespace: default}
            ---
            apiVersion: rbac.authorization.k8s.io/v1
            kind: ClusterRoleBinding
            metadata: {name: scraper}
            roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: numaresources-metrics-reader}
            subjects: [{kind: ServiceAccount, name: scraper, namespace: default}]
            """;

    private final Lab lab;
    private final String token;

    public Metrics(Lab lab) {
        this.lab = lab;
        lab.apply(ACCOUNT);
        token = lab.kubectl("create", "token", "scraper", "-n", "default").strip();
    }

    public HttpResponse<String> scrape(Pod pod) {
        return Scraper.get(urlOf(pod), token);
    }

    /** How many passes of one of the operator's controllers have ended well. */
    long passes(Pod operator, String controller) {
        String page = lab.awaitValue("a scrape", () -> scrape(operator), HttpResponse::isSuccessful)
                .body();
        return ApiRequests.total(page.lines()
                .filter(line -> line.startsWith("numa_operator_reconciliations_success_total")
                        && line.contains("controller_name=\"" + controller + "\""))
                .toList());
    }

    public static String urlOf(Pod pod) {
        return "https://%s:%d/metrics".formatted(pod.getStatus().getPodIP(), Names.METRICS_PORT);
    }

    @Override
    public void close() {
        lab.delete(ACCOUNT);
    }
}
