package io.numaresources.exporter;

import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.ConfigBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.numaresources.api.ExporterSettings;
import io.numaresources.api.Names;
import io.numaresources.runtime.Environment;
import io.numaresources.runtime.client.ClientMapper;
import io.numaresources.runtime.client.InClusterConfig;
import io.numaresources.runtime.client.RestoreDetector;
import io.numaresources.runtime.metrics.HealthAndMetricsServer;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import org.slf4j.LoggerFactory;

/** The exporter's entry point. When told to stop, it leaves its last report in place. */
public final class ExporterMain {
    private ExporterMain() {}

    public static void main(String[] args) {
        try {
            run();
        } catch (InterruptedException | RuntimeException e) {
            LoggerFactory.getLogger(ExporterMain.class).error("Cannot go on", e);
            System.exit(1);
        }
    }

    private static void run() throws InterruptedException {
        var settings = ExporterSettings.fromJson(Environment.required(ExporterSettings.VARIABLE));
        Environment.logDebug(settings.debug());
        String node = Environment.required(Names.NODE_NAME_VARIABLE);
        KubernetesClient client = ClientMapper.forPlacement()
                .clientBuilder()
                .withConfig(InClusterConfig.of(new ConfigBuilder()
                        // The report loop tries again by itself, with a newer report.
                        .withRequestRetryBackoffLimit(0)
                        .withWatchReconnectInterval(250)
                        // One call at a time gains nothing from HTTP/2.
                        .withHttp2Disable(true)))
                .build();
        var view = new NodeObjects();
        var api = new NodeInformers(client, node, view);
        RestoreDetector.every(Duration.ofMinutes(1), client, api::isWatching, api::podsVersion)
                .start(() -> System.exit(1));
        var kubelet = new PodResourcesClient(
                Path.of(Names.EXPORTER_POD_RESOURCES_MOUNT, "kubelet.sock"), Duration.ofSeconds(3));
        var port = new KubeletClient(Path.of(Config.KUBERNETES_SERVICE_ACCOUNT_TOKEN_PATH));
        var machines = new MachineSource(
                new Sysfs(Path.of(Names.EXPORTER_SYSFS_MOUNT)),
                kubeletSettings(settings, port),
                Duration.ofMillis(settings.refreshPeriodMillis()));
        var loop = new ReportLoop(
                node,
                settings,
                view,
                api,
                kubelet,
                machines,
                new CpuGaugeReader(port::allocatedCpus),
                InstantSource.system());
        HealthAndMetricsServer endpoints =
                HealthAndMetricsServer.start(client, Environment::tlsProfile, loop::isLive, loop::isReady);
        LoggerFactory.getLogger(ExporterMain.class).info("Reporting on {} for the group {}", node, settings.group());
        loop.run(new ReportPublisher(api, view, settings.group(), endpoints.registry()));
    }

    /** The running configuration comes first, as flags and drop-in files override the file. */
    private static MachineSource.Settings kubeletSettings(ExporterSettings settings, KubeletClient kubelet) {
        return (node, starting) -> {
            try {
                return kubelet.read(node.kubelet());
            } catch (UnreadableSourceException e) {
                if (settings.kubeletConfigFile() && !(starting && e.getCause() instanceof IOException)) {
                    return KubeletConfigFile.read(Path.of(Names.EXPORTER_KUBELET_CONFIG_MOUNT));
                }
                throw e;
            }
        };
    }
}
