package io.numaresources.e2e;

import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.List;
import java.util.regex.Pattern;

/** The API server's own counts of requests, in which a write that changes nothing shows too. */
final class ApiRequests {
    static final String WRITES = "POST|PUT|PATCH|APPLY|DELETE";

    private ApiRequests() {}

    /** The counts are of every client, and a namespace that ends has each kind of object deleted from it. */
    static void awaitNoNamespaceEnding(Lab lab) {
        lab.await(
                "earlier tests' namespaces to go",
                () -> lab.client().namespaces().list().getItems().stream().noneMatch(HasMetadata::isMarkedForDeletion));
    }

    /** A line with its count for each kind of request that the patterns match, dry runs aside. */
    static List<String> series(Lab lab, String verbs, String resources, String subresources) {
        return lines(
                lab,
                "apiserver_request_total\\{.*dry_run=\"\".*,resource=\"(%s)\".*subresource=\"(%s)\",verb=\"(%s)\".*"
                        .formatted(resources, subresources, verbs));
    }

    static List<String> lines(Lab lab, String pattern) {
        return lab.client()
                .raw("/metrics")
                .lines()
                .filter(Pattern.compile(pattern).asMatchPredicate())
                .toList();
    }

    static long total(List<String> lines) {
        return lines.stream()
                .mapToLong(line -> (long) Double.parseDouble(line.substring(line.lastIndexOf(' ') + 1)))
                .sum();
    }
}
