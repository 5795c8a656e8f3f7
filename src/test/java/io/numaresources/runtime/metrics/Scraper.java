package io.numaresources.runtime.metrics;

import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.ConfigBuilder;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.HttpResponse;
import io.fabric8.kubernetes.client.utils.HttpClientUtils;

/** Calls an endpoint as Prometheus does, without checking its self-signed certificate. */
public final class Scraper {
    private Scraper() {}

    /** With a null token the call is anonymous. */
    public static HttpResponse<String> get(String url, String token) {
        var config = new ConfigBuilder(Config.empty())
                .withMasterUrl(url)
                .withTrustCerts(true)
                .withHttp2Disable(true)
                .withRequestRetryBackoffLimit(0)
                .withOauthToken(token)
                .build();
        try (HttpClient client =
                HttpClientUtils.getHttpClientFactory().newBuilder(config).build()) {
            return client.sendAsync(client.newHttpRequestBuilder().uri(url).build(), String.class)
                    .join();
        }
    }
}
