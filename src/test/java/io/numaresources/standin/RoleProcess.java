package io.numaresources.standin;

import io.numaresources.api.ExporterSettings;
import io.numaresources.api.ExtenderSettings;
import io.numaresources.api.Names;
import io.numaresources.serving.Environment;
import io.numaresources.serving.Scraper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.Proxy;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A role from the unpacked image in target/image, as a plain process that sees only a {@link StandInNode}. */
public final class RoleProcess implements AutoCloseable {
    public static final String NAMESPACE = "numaresources";
    public static final String SCHEDULER = "topo-aware-scheduler";
    private static final Path IMAGE = Path.of("target/image").toAbsolutePath();

    private final Map<Integer, Integer> ports = new HashMap<>();
    private final String role;
    private final Path log;
    private final Process process;

    /** The options come after the launcher's, and so override them. */
    public RoleProcess(String role, StandInNode node, List<String> options) throws IOException {
        this.role = role;
        String launcher =
                Files.readString(IMAGE.resolve("app/launcher/" + role)).replace("/app/", IMAGE + "/app/");
        int main = launcher.strip().lastIndexOf('\n');
        Path arguments = Files.writeString(node.root().resolve(role + ".arguments"), launcher.substring(0, main));
        var command = new ArrayList<>(List.of(IMAGE + "/opt/java/bin/java", "@" + arguments));
        command.add("-D" + Environment.ROOT_PROPERTY + "=" + node.root());
        // Whatever the user has in ~/.kube is not to be touched.
        command.add("-Dkubernetes.auth.tryKubeConfig=false");
        command.add("-Dkubernetes.certs.ca.file=" + node.api().account().resolve("ca.crt"));
        command.add(
                "-Dkubernetes.auth.serviceAccount.token=" + node.api().account().resolve("token"));
        for (int port : List.of(Names.HEALTH_PORT, Names.METRICS_PORT, Names.EXTENDER_PORT)) {
            try (var free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
                ports.put(port, free.getLocalPort());
            }
            command.add("-D" + Environment.PORT_PROPERTY + port + "=" + ports.get(port));
        }
        command.addAll(options);
        command.add(launcher.substring(main).strip());
        log = node.root().resolve(role + ".log");
        var builder = new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile());
        builder.environment().clear();
        builder.environment().putAll(environment(node));
        process = builder.start();
    }

    private static Map<String, String> environment(StandInNode node) {
        var extender = new ExtenderSettings(
                SCHEDULER, SCHEDULER, ExtenderSettings.Strategy.LeastAllocated, Map.of(), false, false, false);
        return Map.ofEntries(
                Map.entry("LD_LIBRARY_PATH", IMAGE + "/opt/java/lib"),
                Map.entry("MALLOC_ARENA_MAX", "2"),
                Map.entry("GLIBC_TUNABLES", "glibc.pthread.stack_cache_size=0"),
                Map.entry("KUBERNETES_SERVICE_HOST", "127.0.0.1"),
                Map.entry("KUBERNETES_SERVICE_PORT", Integer.toString(node.api().port())),
                Map.entry("RELATED_IMAGE_OPERATOR", "localhost/operator:stand-in"),
                Map.entry(Names.NAMESPACE_VARIABLE, NAMESPACE),
                Map.entry(Names.POD_NAME_VARIABLE, "self"),
                Map.entry(Names.NODE_NAME_VARIABLE, StandInNode.NAME),
                Map.entry(ExporterSettings.VARIABLE, StandInNode.SETTINGS.toJson()),
                Map.entry(ExtenderSettings.VARIABLE, extender.toJson()));
    }

    public ProcessHandle handle() {
        return process.toHandle();
    }

    /** Where the port of that number in a pod is. */
    public String address(int port) {
        return "127.0.0.1:" + ports.get(port);
    }

    public boolean isReady() {
        if (!process.isAlive()) {
            throw new IllegalStateException("the process ended:\n" + log());
        }
        return isReady(address(Names.HEALTH_PORT));
    }

    /** Probes as a kubelet does, on a connection of its own. */
    public static boolean isReady(String address) {
        try {
            var connection = (HttpURLConnection)
                    URI.create("http://" + address + "/readyz").toURL().openConnection(Proxy.NO_PROXY);
            connection.setRequestProperty("Connection", "close");
            connection.setConnectTimeout(200);
            connection.setReadTimeout(3_000);
            int code = connection.getResponseCode();
            connection.disconnect();
            return code == HttpURLConnection.HTTP_OK;
        } catch (IOException _) {
            return false;
        }
    }

    public int scrape() {
        return Scraper.get("https://" + address(Names.METRICS_PORT) + "/metrics", "scraper")
                .code();
    }

    public String log() {
        try {
            return Files.readString(log);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public String toString() {
        return role;
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
