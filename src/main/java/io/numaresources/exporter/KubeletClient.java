package io.numaresources.exporter;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.fabric8.kubernetes.client.internal.SSLUtils;
import io.numaresources.model.machine.KubeletPolicy;
import io.numaresources.model.report.ExporterProblem.Kind;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLSocketFactory;

/**
 * The client of the kubelet's HTTPS port: its policies from {@code /configz}, and its count of allocated CPUs from
 * {@code /metrics}.
 */
final class KubeletClient {
    private static final Pattern ALLOCATED =
            Pattern.compile("kubelet_cpu_manager_allocation_per_numa\\{numa_node=\"(\\d{1,4})\"} (\\d{1,5})");
    private static final Duration TIMEOUT = Duration.ofSeconds(2);
    private static final int MOST_BYTES = 1 << 20;

    private final Path token;
    private final SSLSocketFactory sockets = acceptingAnyCertificate();

    KubeletClient(Path token) {
        this.token = token;
    }

    /** Asks this node's kubelet. The address is the node's own, so the token does not leave the machine. */
    KubeletPolicy read(URI kubelet) throws UnreadableSourceException {
        URI configz = kubelet.resolve("/configz");
        try {
            HttpsURLConnection connection = connect(configz);
            int status = connection.getResponseCode();
            if (status != HttpURLConnection.HTTP_OK) {
                connection.disconnect();
                throw new UnreadableSourceException(
                        Kind.ConfigurationUnreadable,
                        "the kubelet answers " + status + " for /configz, as those before 1.33 do; name its"
                                + " configuration file in the node group's kubeletConfigFile");
            }
            try (InputStream body = connection.getInputStream()) {
                return KubeletPolicy.fromConfig(
                        new ObjectMapper().readTree(body.readNBytes(MOST_BYTES)).required("kubeletconfig"));
            }
        } catch (IOException | IllegalArgumentException e) {
            throw new UnreadableSourceException(
                    Kind.ConfigurationUnreadable,
                    "the exporter cannot read " + configz + "; let it reach that port, or name the kubelet's"
                            + " configuration file in the node group's kubeletConfigFile",
                    e);
        }
    }

    /** By zone id. Empty for a kubelet before 1.33, which does not count them. */
    Map<Integer, Integer> allocatedCpus(NodeObjects.Self node) throws IOException {
        var counts = new HashMap<Integer, Integer>();
        try (var body = new BufferedReader(new InputStreamReader(
                connect(node.kubelet().resolve("/metrics")).getInputStream(), UTF_8))) {
            for (String line = body.readLine(); line != null; line = body.readLine()) {
                var sample = ALLOCATED.matcher(line);
                if (sample.matches()) {
                    counts.put(Integer.valueOf(sample.group(1)), Integer.valueOf(sample.group(2)));
                }
            }
        }
        return counts;
    }

    /** Sends the token to that address alone, with no proxy and no redirect. The kubelet replaces the token's file. */
    private HttpsURLConnection connect(URI address) throws IOException {
        var connection = (HttpsURLConnection) address.toURL().openConnection(Proxy.NO_PROXY);
        connection.setSSLSocketFactory(sockets);
        connection.setInstanceFollowRedirects(false);
        connection.setConnectTimeout((int) TIMEOUT.toMillis());
        connection.setReadTimeout((int) TIMEOUT.toMillis());
        connection.setRequestProperty(
                "Authorization", "Bearer " + Files.readString(token).strip());
        connection.setHostnameVerifier((host, _) -> address.getHost().contains(host));
        return connection;
    }

    /** Most kubelets sign their own serving certificates, so there is no authority to check one against. */
    private static SSLSocketFactory acceptingAnyCertificate() {
        try {
            return SSLUtils.sslContext(null, SSLUtils.trustManagers(null, null, true, null, null))
                    .getSocketFactory();
        } catch (GeneralSecurityException | IOException e) {
            throw new IllegalStateException(e);
        }
    }
}
