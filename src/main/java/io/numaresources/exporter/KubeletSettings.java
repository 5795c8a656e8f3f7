package io.numaresources.exporter;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.dataformat.yaml.YAMLFactory;
import io.numaresources.serving.ApiClient;
import io.numaresources.topology.ExporterProblem.Kind;
import io.numaresources.topology.KubeletPolicy;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.cert.X509Certificate;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManager;
import javax.net.ssl.X509TrustManager;

/** Reads the kubelet's policies: from its own {@code /configz}, or from a file for kubelets that would refuse that. */
final class KubeletSettings {
    private static final int TIMEOUT_MILLIS = 2_000;
    private static final int MOST_BYTES = 1 << 20;

    private final ApiClient account;
    private final SSLSocketFactory sockets = acceptingAnyCertificate();

    KubeletSettings(ApiClient account) {
        this.account = account;
    }

    /** Asks this node's kubelet. The address is the node's own, so the token does not leave the machine. */
    KubeletPolicy running(URI configz) throws Unreadable {
        try {
            var connection = (HttpsURLConnection) configz.toURL().openConnection(Proxy.NO_PROXY);
            connection.setSSLSocketFactory(sockets);
            connection.setHostnameVerifier((host, _) -> configz.getHost().contains(host));
            connection.setInstanceFollowRedirects(false);
            connection.setConnectTimeout(TIMEOUT_MILLIS);
            connection.setReadTimeout(TIMEOUT_MILLIS);
            connection.setRequestProperty("Authorization", account.authorization());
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

    static KubeletPolicy inFile(Path file) throws Unreadable {
        if (isReplaced(file)) {
            throw new IllegalStateException(
                    "the kubelet's configuration file was replaced; restarting to mount the new one");
        }
        try {
            JsonNode config = parse(new String(Files.readAllBytes(file), UTF_8));
            // On kubeadm nodes kubelet.conf is a kubeconfig, which would read as a kubelet with every default.
            if (!config.path("kind").asText().equals("KubeletConfiguration")) {
                throw new Unreadable(
                        Kind.ConfigurationUnreadable,
                        "the node group's kubeletConfigFile is not a KubeletConfiguration; name the file that the"
                                + " kubelet's --config flag names");
            }
            return KubeletPolicy.fromConfig(config);
        } catch (IOException | RuntimeException e) {
            // The cause is left out of the message, as a parser's quotes the file.
            throw new Unreadable(
                    Kind.ConfigurationUnreadable,
                    "the node group's kubeletConfigFile cannot be read as YAML or JSON; name the file that the"
                            + " kubelet's --config flag names",
                    e);
        }
    }

    /** YAML parsers refuse the tabs that JSON may be indented with. */
    private static JsonNode parse(String text) throws IOException {
        String bare = text.replace("\uFEFF", "").strip();
        return (bare.startsWith("{") ? new ObjectMapper() : new ObjectMapper(new YAMLFactory())).readTree(bare);
    }

    /** A mount of a single file goes on showing it after it has been replaced by renaming. */
    private static boolean isReplaced(Path file) {
        try {
            return Files.getAttribute(file, "unix:nlink").equals(0);
        } catch (IOException _) {
            return false;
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
