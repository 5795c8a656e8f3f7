package io.numaresources.operator.autoscaling;

import io.fabric8.kubernetes.client.KubernetesClientException;
import java.net.HttpURLConnection;

/** The failures of a write that only mean that a watch is behind: the object exists already, or has gone. */
final class WriteRaces {
    private WriteRaces() {}

    static void ignoring(Runnable write) {
        try {
            write.run();
        } catch (KubernetesClientException e) {
            if (e.getCode() != HttpURLConnection.HTTP_CONFLICT && e.getCode() != HttpURLConnection.HTTP_NOT_FOUND) {
                throw e;
            }
        }
    }
}
