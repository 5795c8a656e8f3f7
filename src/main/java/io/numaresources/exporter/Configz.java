package io.numaresources.exporter;

import io.numaresources.serving.ApiClient;
import io.numaresources.topology.ExporterProblem.Kind;
import io.numaresources.topology.KubeletPolicy;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.security.GeneralSecurityException;
import java.security.cert.X509Certificate;
import java.time.Duration;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManager;
import javax.net.ssl.X509TrustManager;

/** Reads the running kubelet's policies from its own {@code /configz}. */
final class Configz {
    private static final Duration TIMEOUT = Duration.ofSeconds(2);
    private static final int MOST_BYTES = 1 << 20;

    private final ApiClient account;
    private final SSLSocketFactory sockets = acceptingAnyCertificate();

    Configz(ApiClient account) {
        this.account = account;
    }

    /** Asks this node's kubelet. The address is the node's own, so the token does not leave the machine. */
    KubeletPolicy read(URI configz) throws Unreadable {
        try {
            HttpsURLConnection connection = account.connect(configz, sockets, TIMEOUT);
            connection.setHostnameVerifier((host, _) -> configz.getHost().contains(host));
            int status = connection.getResponseCode();
            if (status != HttpURLConnection.HTTP_OK) {
                connection.disconnect();
                throw new Unreadable(
                        Kind.ConfigurationUnreadable,
                        "the kubelet answers " + status + " for /configz, as those before 1.33 do; name its"
                                + " configuration file in the node group's kubeletConfigFile");
            }
            try (InputStream body = connection.getInputStream()) {
                return KubeletPolicy.fromConfig(
                        account.json().readTree(body.readNBytes(MOST_BYTES)).required("kubeletconfig"));
            }
        } catch (IOException | IllegalArgumentException e) {
            throw new Unreadable(
                    Kind.ConfigurationUnreadable,
                    "the exporter cannot read " + configz + "; let it reach that port, or name the kubelet's"
                            + " configuration file in the node group's kubeletConfigFile",
                    e);
        }
    }

    /** Most kubelets sign their own serving certificates, so there is no authority to check one against. */
    private static SSLSocketFactory acceptingAnyCertificate() {
        var trustAll = new X509TrustManager() {
            @Override
            public void checkClientTrusted(X509Certificate[] chain, String type) {}

            @Override
            public void checkServerTrusted(X509Certificate[] chain, String type) {}

            @Override
            public X509Certificate[] getAcceptedIssuers() {
                return new X509Certificate[0];
            }
        };
        try {
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(null, new TrustManager[] {trustAll}, null);
            return context.getSocketFactory();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }
}
