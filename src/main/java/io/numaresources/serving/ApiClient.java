package io.numaresources.serving;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.Proxy;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.time.Duration;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/** Calls the API server as a pod's service account, in a fraction of the memory that fabric8's client takes. */
public final class ApiClient {
    public static final int THROTTLED = 429;

    private static final Duration TIMEOUT = Duration.ofSeconds(10);
    private static final int MOST_ERROR_BYTES = 4_096;

    /** The server answered, and not with success. */
    public static final class Refused extends IOException {
        private static final long serialVersionUID = 1L;

        private final int code;

        Refused(int code, String message) {
            super("the API server answers " + code + ": " + message);
            this.code = code;
        }

        public int code() {
            return code;
        }
    }

    private final URI server;
    private final Path token;
    private final Path authorities;
    private volatile SSLSocketFactory sockets;
    private final ObjectMapper json = LeanJson.acceptingAnyObject(new ObjectMapper())
            .registerModule(LazyModel.module())
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);

    /** The account's directory holds {@code token} and {@code ca.crt}. */
    public ApiClient(URI server, Path account) throws IOException {
        this.server = server;
        token = account.resolve("token");
        authorities = account.resolve("ca.crt");
        sockets = trusting(authorities);
    }

    public static ApiClient inCluster() throws IOException {
        return new ApiClient(
                https(
                        Environment.required("KUBERNETES_SERVICE_HOST"),
                        Integer.parseInt(Environment.required("KUBERNETES_SERVICE_PORT"))),
                Environment.path("/var/run/secrets/kubernetes.io/serviceaccount"));
    }

    public static URI https(String host, int port) {
        return URI.create("https://" + (host.contains(":") ? "[" + host + "]" : host) + ":" + port);
    }

    public ObjectMapper json() {
        return json;
    }

    /** Sends the token, which is read each time as the kubelet replaces it, to that address and by no detour. */
    public HttpsURLConnection connect(URI address, SSLSocketFactory tls, Duration timeout) throws IOException {
        var connection = (HttpsURLConnection) address.toURL().openConnection(Proxy.NO_PROXY);
        connection.setSSLSocketFactory(tls);
        connection.setInstanceFollowRedirects(false);
        connection.setConnectTimeout((int) timeout.toMillis());
        connection.setReadTimeout((int) timeout.toMillis());
        connection.setRequestProperty(
                "Authorization", "Bearer " + Files.readString(token).strip());
        return connection;
    }

    public <T> T call(String method, String path, @Nullable Object body, Class<T> answer) throws IOException {
        try (InputStream input = open(method, path, body, TIMEOUT)) {
            return json.readValue(input.readAllBytes(), answer);
        }
    }

    /** The body of a GET, whose reads fail after that much silence. */
    InputStream stream(String path, Duration silence) throws IOException {
        return open("GET", path, null, silence);
    }

    private InputStream open(String method, String path, @Nullable Object body, Duration silence) throws IOException {
        try {
            return exchange(method, path, body, silence);
        } catch (SSLHandshakeException e) {
            // The cluster's authority may have been rotated.
            sockets = trusting(authorities);
            throw e;
        }
    }

    private InputStream exchange(String method, String path, @Nullable Object body, Duration silence)
            throws IOException {
        HttpsURLConnection connection = connect(server.resolve(path), sockets, TIMEOUT);
        connection.setReadTimeout((int) silence.toMillis());
        connection.setRequestMethod(method);
        connection.setRequestProperty("Accept", "application/json");
        connection.setRequestProperty("User-Agent", "numaresources");
        if (body != null) {
            connection.setRequestProperty("Content-Type", "application/json");
            connection.setDoOutput(true);
            try (OutputStream output = connection.getOutputStream()) {
                json.writeValue(output, body);
            }
        }
        int code = connection.getResponseCode();
        if (code / 100 == 2) {
            return connection.getInputStream();
        }
        try (InputStream error = connection.getErrorStream()) {
            throw new Refused(code, error == null ? "" : new String(error.readNBytes(MOST_ERROR_BYTES), UTF_8).strip());
        }
    }

    private static SSLSocketFactory trusting(Path authorities) throws IOException {
        try (InputStream pem = Files.newInputStream(authorities)) {
            KeyStore store = KeyStore.getInstance("PKCS12");
            store.load(null, null);
            for (Certificate authority : CertificateFactory.getInstance("X.509").generateCertificates(pem)) {
                store.setCertificateEntry(Integer.toString(store.size()), authority);
            }
            var trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            trust.init(store);
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(null, trust.getTrustManagers(), null);
            return context.getSocketFactory();
        } catch (GeneralSecurityException e) {
            throw new IOException("cannot trust the certificates in " + authorities, e);
        }
    }
}
