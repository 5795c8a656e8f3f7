package io.numaresources.runtime.client;

import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.ConfigBuilder;

/** The configuration of a client that runs in a pod. */
public final class InClusterConfig {
    private InClusterConfig() {}

    /**
     * It never uses a proxy. OLM and webhooks put the cluster's proxy into pods' variables, but that is for the way out,
     * and our NetworkPolicies allow only the API server's ports.
     */
    public static Config of(ConfigBuilder settings) {
        Config config = settings.build();
        config.setHttpProxy(null);
        config.setHttpsProxy(null);
        return config;
    }
}
