package io.numaresources.exporter;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.dataformat.yaml.YAMLFactory;
import io.numaresources.model.machine.KubeletPolicy;
import io.numaresources.model.report.ExporterProblem.Kind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The reader of the kubelet's policies from its file, for kubelets that would deny {@code /configz}. */
final class KubeletConfigFile {
    private KubeletConfigFile() {}

    static KubeletPolicy read(Path file) throws UnreadableSourceException {
        if (isReplaced(file)) {
            throw new IllegalStateException(
                    "the kubelet's configuration file was replaced; restarting to mount the new one");
        }
        try {
            JsonNode config = parse(new String(Files.readAllBytes(file), UTF_8));
            // On kubeadm nodes kubelet.conf is a kubeconfig, which would read as a kubelet with every default.
            if (!config.path("kind").asText().equals("KubeletConfiguration")) {
                throw new UnreadableSourceException(
                        Kind.ConfigurationUnreadable,
                        "the node group's kubeletConfigFile is not a KubeletConfiguration; name the file that the"
                                + " kubelet's --config flag names");
            }
            return KubeletPolicy.fromConfig(config);
        } catch (IOException | RuntimeException e) {
            // The cause is left out of the message, as a parser's quotes the file.
            throw new UnreadableSourceException(
                    Kind.ConfigurationUnreadable,
                    "the node group's kubeletConfigFile cannot be read as YAML or JSON; name the file that the"
                            + " kubelet's --config flag names",
                    e);
        }
    }

    /** YAML parsers reject the tabs that JSON may be indented with. */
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
}
