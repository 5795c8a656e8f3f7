package io.numaresources.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.numaresources.api.ExtenderSettings;
import io.numaresources.compat.SchedulerSpecs;
import io.numaresources.compat.SchedulerVersion;
import io.numaresources.render.scheduler.PreflightJobs;
import io.numaresources.render.scheduler.Revision;
import io.numaresources.render.scheduler.RevisionInputs;
import io.numaresources.render.scheduler.SchedulerNames;
import io.numaresources.render.scheduler.SchedulerObjects;
import io.numaresources.rollout.OfflineCheck;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Real schedulers of every stock release, given what is rendered for them, on a Kubernetes 1.29 API server. */
class StockSchedulersIT {
    private static final String NAMESPACE = "default";
    private static final String SERVER = "https://127.0.0.1:16443";
    private static final List<Process> PROCESSES = new ArrayList<>();

    @TempDir
    static Path directory;

    private static KubernetesClient client;

    @BeforeAll
    static void startAnOldApiServer() throws IOException {
        Files.writeString(directory.resolve("tokens.csv"), """
                admin,admin,1,system:masters
                scheduler,system:serviceaccount:default:secondary-scheduler,2
                """);
        Path key = Path.of(Lab.variable("LAB_STATE"), "pki/tokens.key");
        start(
                "etcd",
                "etcd",
                "--data-dir=" + directory.resolve("etcd"),
                "--unsafe-no-fsync",
                "--listen-client-urls=http://127.0.0.1:12379",
                "--advertise-client-urls=http://127.0.0.1:12379",
                "--listen-peer-urls=http://127.0.0.1:12380");
        start(
                "server",
                program(29, "kube-apiserver"),
                "--etcd-servers=http://127.0.0.1:12379",
                "--secure-port=16443",
                "--bind-address=127.0.0.1",
                "--advertise-address=10.200.0.1",
                "--cert-dir=" + directory,
                "--authorization-mode=RBAC",
                "--token-auth-file=" + directory.resolve("tokens.csv"),
                "--service-account-issuer=https://test",
                "--service-account-key-file=" + key,
                "--service-account-signing-key-file=" + key);
        client = new KubernetesClientBuilder()
                .withConfig(Config.fromKubeconfig(kubeconfig("admin")))
                .build();
        // It serves requests before it has made its built-in roles and namespaces.
        Lab.get()
                .await(
                        "the old API server",
                        () -> "ok".equals(client.raw("/readyz"))
                                && client.namespaces().withName(NAMESPACE).get() != null);
    }

    @AfterAll
    static void stop() {
        PROCESSES.forEach(process -> process.destroyForcibly().onExit().join());
        client.close();
    }

    @ParameterizedTest
    @ValueSource(ints = {29, 30, 31, 32, 33, 34})
    void takesEveryStrategyOnAServerOfItsOwnVersion(int minor) throws IOException {
        for (ExtenderSettings.Strategy strategy : ExtenderSettings.Strategy.values()) {
            String spec =
                    "schedulerName: '1e3', scoringStrategy: {type: %s, resources: [{name: cpu, weight: 500}, {name: example.com/gpu}]}"
                            .formatted(strategy);
            List<HasMetadata> probe = PreflightJobs.probe("probe", candidate(minor, spec, "v1." + minor + ".0"));
            Container container = ((Job) probe.getLast())
                    .getSpec()
                    .getTemplate()
                    .getSpec()
                    .getContainers()
                    .getFirst();

            String written = Command.run(
                            command(
                                    minor,
                                    container,
                                    ((ConfigMap) probe.getFirst()).getData().get("config.yaml")),
                            "")
                    .orFail();

            assertThat(written).contains("schedulerName: \"1e3\"", "weight: 60000000", "bindVerb: bind");
        }
    }

    /** A scheduler takes its lease only once every informer has synced, so this proves its permissions and flags too. */
    @ParameterizedTest
    @ValueSource(ints = {29, 30, 31, 32, 33, 34})
    void takesItsLeaseOnTheOldServer(int minor) throws IOException {
        RevisionInputs candidate =
                candidate(minor, "", client.getKubernetesVersion().getGitVersion());
        Revision revision = candidate.revision();
        client.leases().inNamespace(NAMESPACE).delete();
        SchedulerObjects.support(candidate.renderContext(), List.of(revision))
                .forEach(object -> client.resource(object).forceConflicts().serverSideApply());
        Path kubeconfig = Files.writeString(directory.resolve("kubeconfig"), kubeconfig("scheduler"));
        String config = revision.content()
                .config()
                .replace("clientConnection:\n", "clientConnection:\n  kubeconfig: " + kubeconfig + "\n");
        List<String> command = new ArrayList<>(command(
                minor, revision.content().template().getSpec().getContainers().getFirst(), config));
        command.add("--secure-port=0");

        Process scheduler = start("scheduler-" + minor, command.toArray(String[]::new));
        try {
            Lab.get().await("the lease to be taken", () -> !scheduler.isAlive() || holder() != null);

            assertThat(holder())
                    .as(Files.readString(directory.resolve("scheduler-" + minor + ".log")))
                    .isNotEmpty();
        } finally {
            scheduler.destroyForcibly().onExit().join();
        }
    }

    private static String holder() {
        return client.leases()
                .inNamespace(NAMESPACE)
                .withName(SchedulerNames.LEASE)
                .get()
                .getSpec()
                .getHolderIdentity();
    }

    private static RevisionInputs candidate(int minor, String spec, String server) {
        String printed = Command.run(List.of(program(minor, "kube-scheduler"), "--version=raw"), "")
                .orFail();
        SchedulerVersion version = SchedulerVersion.fromOutput(printed).orElseThrow();
        assertThat(version.minor()).isEqualTo(minor);
        return OfflineCheck.of(
                        SchedulerSpecs.resource("imageSpec: 'example.com/any:1', " + spec),
                        new OfflineCheck.Assumptions(
                                Optional.of(server), Optional.of(version), false, NAMESPACE, "unused"))
                .candidate()
                .orElseThrow();
    }

    private static List<String> command(int minor, Container container, String config) throws IOException {
        Path file = Files.writeString(directory.resolve("config.yaml"), config);
        return Stream.concat(
                        Stream.of(program(minor, "kube-scheduler")),
                        container.getArgs().stream()
                                .map(argument -> argument.replace("/etc/kubernetes/config.yaml", file.toString())))
                .toList();
    }

    private static String kubeconfig(String token) {
        return """
                apiVersion: v1
                kind: Config
                current-context: old
                contexts: [{name: old, context: {cluster: old, user: user}}]
                clusters: [{name: old, cluster: {server: '%s', insecure-skip-tls-verify: true}}]
                users: [{name: user, user: {token: %s}}]
                """.formatted(SERVER, token);
    }

    private static String program(int minor, String name) {
        return "%s/kubernetes-1.%d/bin/%s".formatted(Lab.variable("TOOLS"), minor, name);
    }

    private static Process start(String name, String... command) throws IOException {
        Process process = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(directory.resolve(name + ".log").toFile())
                .start();
        PROCESSES.add(process);
        return process;
    }
}
