package io.numaresources.e2e;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.numaresources.health.Conditions;
import io.numaresources.runtime.client.ClientMapper;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionTimeoutException;

/** The cluster that hack/e2e started. All tests share it, so each leaves it as it found it. */
public final class Lab {
    public static final String BUSYBOX = "localhost/busybox:lab";

    /** An upper bound for a loaded machine, not an expectation. */
    public static final Duration PATIENCE = Duration.ofMinutes(2);

    private static Lab instance;

    private final Path state = Path.of(variable("LAB_STATE"));
    private final KubernetesClient client = new KubernetesClientBuilder()
            .withKubernetesSerialization(
                    new KubernetesSerialization(ClientMapper.acceptingAnyObject(new ObjectMapper()), true))
            .build();
    private final List<Path> images =
            new ArrayList<>(List.of(Path.of("target/image.tar"), Path.of("target/kube-scheduler.tar")));

    private Lab() {}

    public static synchronized Lab get() {
        if (instance == null) {
            instance = new Lab();
        }
        return instance;
    }

    public static String variable(String name) {
        return Optional.ofNullable(System.getenv(name))
                .orElseThrow(() -> new IllegalStateException(name + " is not set: run this test with `make e2e`"));
    }

    /** A cluster administrator's client. */
    public KubernetesClient client() {
        return client;
    }

    /** The lab's directory, with a folder for each node and one named control. */
    public Path state() {
        return state;
    }

    public String kubectl(String... args) {
        return tryKubectl("", args).orFail();
    }

    public Command tryKubectl(String input, String... args) {
        return Command.run(Stream.concat(Stream.of("kubectl"), Stream.of(args)).toList(), input);
    }

    public void apply(String yaml) {
        tryKubectl(yaml, "apply", "--server-side", "--force-conflicts", "-f", "-")
                .orFail();
    }

    public void delete(String yaml) {
        tryKubectl(yaml, "delete", "--ignore-not-found", "-f", "-").orFail();
    }

    /** Runs a subcommand of lab/numa-cluster on this cluster. */
    public String numaCluster(String subcommand, String... args) {
        return Command.run(
                        Stream.concat(Stream.of("lab/numa-cluster", subcommand, state.toString()), Stream.of(args))
                                .toList(),
                        "")
                .orFail();
    }

    /** Adds a Ready node that has every image loaded so far. The options are those of `numa-cluster add-node`. */
    public void addNode(String name, String... options) {
        numaCluster(
                "add-node", Stream.concat(Stream.of(name), Stream.of(options)).toArray(String[]::new));
        giveImages(name);
    }

    /** For a node that was added without them, and so has no exporter. */
    public void giveImages(String node) {
        for (Path image : images) {
            numaCluster(
                    "node-exec",
                    node,
                    "ctr",
                    "-n",
                    "k8s.io",
                    "images",
                    "import",
                    image.toAbsolutePath().toString());
        }
        // A pod of ours that came before its image would sit out the kubelet's back-off.
        client.pods().inNamespace(Stack.NAMESPACE).withField("spec.nodeName", node).list().getItems().stream()
                .filter(pod -> "Pending".equals(pod.getStatus().getPhase()))
                .forEach(pod -> client.resource(pod).withGracePeriod(0).delete());
    }

    /** Removes the node with its report and its pods, without waiting for the garbage collectors. Returns the pods. */
    public List<Pod> removeNode(String name) {
        numaCluster("remove-node", name);
        List<Pod> pods = client.pods()
                .inAnyNamespace()
                .withField("spec.nodeName", name)
                .list()
                .getItems();
        pods.forEach(pod -> client.resource(pod).withGracePeriod(0).delete());
        tryKubectl("", "delete", "noderesourcetopology", name, "--ignore-not-found");
        return pods;
    }

    /** For example ("node-0", "kubelet", "restart") or ("control", "kube-apiserver", "stop"). */
    public void service(String box, String name, String action) {
        numaCluster("service", box, name, action);
    }

    /** Loads an image on the present nodes, and on those added later. */
    public void loadImage(Path archive) {
        numaCluster("load-image", archive.toString());
        images.add(archive);
    }

    public void await(String what, BooleanSupplier condition) {
        await(what, PATIENCE, condition);
    }

    /** Fails with the state of the cluster if the condition does not come true. */
    public void await(String what, Duration limit, BooleanSupplier condition) {
        await(what, limit, Duration.ofMillis(200), condition);
    }

    /** For a condition that is costly enough to slow down what it waits for. */
    void awaitSparingly(String what, BooleanSupplier condition) {
        await(what, PATIENCE, Duration.ofMillis(800), condition);
    }

    private void await(String what, Duration limit, Duration interval, BooleanSupplier condition) {
        try {
            Awaitility.await()
                    .pollInSameThread()
                    .pollDelay(Duration.ZERO)
                    .pollInterval(interval)
                    .atMost(limit)
                    .dontCatchUncaughtExceptions()
                    .ignoreExceptionsInstanceOf(KubernetesClientException.class)
                    .until(condition::getAsBoolean);
        } catch (ConditionTimeoutException e) {
            throw new AssertionError("Timed out waiting for " + what + "\n" + ClusterDump.of(this), e);
        }
    }

    /** Returns the first value that passes the test. */
    public <T> T awaitValue(String what, Supplier<T> read, Predicate<T> test) {
        List<T> found = new ArrayList<>();
        await(what, () -> {
            T value = read.get();
            return value != null && test.test(value) && found.add(value);
        });
        return found.getFirst();
    }

    /** A condition of the kind's singleton, if it describes the present generation. */
    public Optional<Condition> condition(Class<? extends HasMetadata> kind, String type) {
        HasMetadata resource =
                client.resources(kind).withName(HasMetadata.getSingular(kind)).get();
        if (resource == null) {
            return Optional.empty();
        }
        var json = client.getKubernetesSerialization();
        JsonNode conditions = json.convertValue(resource, JsonNode.class).at("/status/conditions");
        return conditions.isMissingNode()
                ? Optional.empty()
                : Conditions.find(List.of(json.convertValue(conditions, Condition[].class)), type)
                        .filter(found -> resource.getMetadata().getGeneration().equals(found.getObservedGeneration()));
    }

    /** The status is "True" or "False". */
    public Condition awaitCondition(Class<? extends HasMetadata> kind, String type, String status) {
        return awaitCondition(kind, type, status, null);
    }

    public Condition awaitCondition(Class<? extends HasMetadata> kind, String type, String status, String reason) {
        return awaitValue(
                "%s to have %s=%s%s"
                        .formatted(kind.getSimpleName(), type, status, reason == null ? "" : " for " + reason),
                () -> condition(kind, type).orElse(null),
                found -> status.equals(found.getStatus()) && (reason == null || reason.equals(found.getReason())));
    }
}
