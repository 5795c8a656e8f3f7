package io.numaresources.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.PodCondition;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.apps.DeploymentBuilder;
import io.fabric8.kubernetes.api.model.batch.v1.JobBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.numaresources.api.NodeResourceTopology;
import io.numaresources.k8s.PodStatuses;
import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.model.report.NrtReader;
import io.numaresources.model.report.Report;
import io.numaresources.runtime.client.ForwardingInformer;
import io.numaresources.scheduling.PodShapes;
import io.numaresources.scheduling.planning.GangLabel;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** A test's pods, in a namespace of their own. The test fails if a kubelet rejects one that our scheduler bound. */
final class Workloads implements BeforeEachCallback, AfterEachCallback {
    static final String HOSTNAME = "kubernetes.io/hostname";

    private static final AtomicInteger COUNT = new AtomicInteger();

    private final Lab lab = Lab.get();
    private final KubernetesClient client = lab.client();
    private final Map<String, Pod> pods = new ConcurrentHashMap<>();
    private final Map<String, String> rejected = new ConcurrentHashMap<>();
    private final Map<String, Long> boundAtByUid = new ConcurrentHashMap<>();
    private final Map<String, Long> endedAtByUid = new ConcurrentHashMap<>();
    private final Map<String, PodInfo> factsByUid = new ConcurrentHashMap<>();
    private final AtomicInteger twins = new AtomicInteger();
    private final Set<String> direct = ConcurrentHashMap.newKeySet();
    private int expectedRejections;
    private String namespace;
    private ForwardingInformer<Pod> informer;

    @Override
    public void beforeEach(ExtensionContext context) {
        namespace = "workloads-" + COUNT.incrementAndGet();
        // The account is made here, as its controller would be a moment late.
        lab.apply("""
                ---
                {apiVersion: v1, kind: List, items: [
                  {apiVersion: v1, kind: Namespace, metadata: {name: %1$s}},
                  {apiVersion: v1, kind: ServiceAccount, metadata: {name: default, namespace: %1$s}}]}
                """.formatted(namespace));
        informer = ForwardingInformer.start(
                client.pods().inNamespace(namespace), Pod::new, this::see, gone -> pods.remove(gone.getName()));
    }

    private void see(Pod pod) {
        if (pod.getSpec().getNodeName() != null) {
            boundAtByUid.putIfAbsent(pod.getMetadata().getUid(), System.nanoTime());
        }
        pods.put(pod.getMetadata().getName(), pod);
        PodInfo facts = factsByUid.compute(
                pod.getMetadata().getUid(), (_, earlier) -> PodInfo.of(pod).after(earlier));
        if (facts.stage() == PodInfo.Stage.FINISHED) {
            endedAtByUid.putIfAbsent(facts.uid(), System.nanoTime());
        }
        if (facts.rejection() != null
                && !facts.scheduler().equals(DefaultScheduler.NAME)
                && !direct.contains(facts.name().name())) {
            rejected.put(
                    facts.name().name(), facts.node() + ": " + pod.getStatus().getMessage());
        }
    }

    @Override
    public void afterEach(ExtensionContext context) {
        client.apps()
                .deployments()
                .inNamespace(namespace)
                .withTimeoutInMillis(30_000)
                .delete();
        client.batch().v1().jobs().inNamespace(namespace).delete();
        client.apps().replicaSets().inNamespace(namespace).delete();
        clear();
        informer.close();
        client.namespaces().withName(namespace).delete();
        assertNoneRejected();
    }

    /** But for those that were expected. */
    void assertNoneRejected() {
        assertThat(rejected).as("pods that we bound and a kubelet refused").hasSize(expectedRejections);
    }

    /** Removes every pod, and waits until no report shows one. */
    void clear() {
        lab.await("the test's pods to go", () -> {
            client.pods().inNamespace(namespace).withGracePeriod(0).delete();
            return pods.isEmpty();
        });
        lab.await(
                "the reports to drop them",
                () -> client.resources(NodeResourceTopology.class).list().getItems().stream()
                        .noneMatch(nrt -> NrtReader.read(nrt) instanceof Report report
                                && report.problems().isEmpty()
                                && report.pods().stream()
                                        .anyMatch(pod -> pod.name().namespace().equals(namespace))));
    }

    /** When the watch first showed the pod with a node, by {@link System#nanoTime}. */
    long boundAt(String name) {
        return boundAtByUid.get(pods.get(name).getMetadata().getUid());
    }

    /** When the watch first showed that the pod with this uid had ended. */
    long endedAt(String uid) {
        return endedAtByUid.get(uid);
    }

    String namespace() {
        return namespace;
    }

    /** For the one test that provokes rejections. */
    void expectRejections(int count) {
        expectedRejections = count;
    }

    static Consumer<PodSpec> on(String node) {
        return spec -> spec.setNodeSelector(Map.of(HOSTNAME, node));
    }

    /** Past every scheduler. */
    static Consumer<PodSpec> boundTo(String node) {
        return spec -> {
            spec.setNodeName(node);
            spec.setSchedulerName(DefaultScheduler.NAME);
        };
    }

    static Consumer<PodSpec> running(String script) {
        return spec -> spec.getContainers().getFirst().setCommand(List.of("sh", "-c", script));
    }

    void create(String name, String shape) {
        create(name, shape, _ -> {});
    }

    /** The shape is in the words of {@link PodShapes}; the pod is labelled {@code app=<name>}. */
    void create(String name, String shape, Consumer<PodSpec> edit) {
        create(name, shape, Map.of("app", name), edit);
    }

    /** Some members of a gang of this size, all labelled {@code app=<gang>}. */
    void createGang(String gang, int size, int from, int to, String shape, Consumer<PodSpec> edit) {
        Map<String, String> labels = Map.of("app", gang, GangLabel.NAME, gang, GangLabel.SIZE, Integer.toString(size));
        IntStream.range(from, to).forEach(number -> create(gang + "-" + number, shape, labels, edit));
    }

    void create(String name, String shape, Map<String, String> labels, Consumer<PodSpec> edit) {
        create(name, shape, labels, Map.of(), edit);
    }

    void create(
            String name,
            String shape,
            Map<String, String> labels,
            Map<String, String> annotations,
            Consumer<PodSpec> edit) {
        PodSpec spec = PodShapes.spec(shape);
        edit.accept(spec);
        if (spec.getNodeName() != null) {
            direct.add(name);
        }
        client.pods()
                .inNamespace(namespace)
                .resource(new PodBuilder()
                        .withNewMetadata()
                        .withName(name)
                        .withLabels(labels)
                        .withAnnotations(annotations)
                        .endMetadata()
                        .withSpec(spec)
                        .build())
                .create();
    }

    /** Creates the pod, and returns its node once the kubelet has admitted it. */
    String place(String name, String shape, Consumer<PodSpec> edit) {
        create(name, shape, edit);
        return awaitAdmitted(name);
    }

    void deploy(String name, String shape, Consumer<PodSpec> edit) {
        PodSpec spec = PodShapes.spec(shape);
        edit.accept(spec);
        client.apps()
                .deployments()
                .inNamespace(namespace)
                .resource(new DeploymentBuilder()
                        .withNewMetadata()
                        .withName(name)
                        .endMetadata()
                        .withNewSpec()
                        .withNewSelector()
                        .addToMatchLabels("app", name)
                        .endSelector()
                        .withTemplate(template(name, spec))
                        .endSpec()
                        .build())
                .create();
    }

    /** A Job of one pod, which is removed when it has ended. */
    void runJob(String name, String shape, Consumer<PodSpec> edit) {
        PodSpec spec = PodShapes.spec(shape);
        spec.setRestartPolicy("Never");
        edit.accept(spec);
        client.batch()
                .v1()
                .jobs()
                .inNamespace(namespace)
                .resource(new JobBuilder()
                        .withNewMetadata()
                        .withName(name)
                        .endMetadata()
                        .withNewSpec()
                        .withBackoffLimit(0)
                        .withTtlSecondsAfterFinished(2)
                        .withTemplate(template(name, spec))
                        .endSpec()
                        .build())
                .create();
    }

    private static PodTemplateSpec template(String app, PodSpec spec) {
        return new PodTemplateSpec(
                new ObjectMetaBuilder().addToLabels("app", app).build(), spec);
    }

    /** Changes the CPUs of the pod's first app container in place, and keeps its QoS class. */
    void resize(String name, int cpus) {
        Container container = pods.get(name).getSpec().getContainers().getFirst();
        String amount = "{\"cpu\": \"" + cpus + "\"}";
        String limits = container.getResources().getLimits().containsKey("cpu") ? amount : "{}";
        client.pods()
                .inNamespace(namespace)
                .withName(name)
                .subresource("resize")
                .patch(PatchContext.of(PatchType.STRATEGIC_MERGE), """
                        {"spec": {"containers": [{"name": "%s", "resources": {"requests": %s, "limits": %s}}]}}
                        """.formatted(container.getName(), amount, limits));
    }

    static boolean hasResizePending(Pod pod, String reason) {
        return pod.getStatus().getConditions().stream()
                .anyMatch(condition ->
                        condition.getType().equals("PodResizePending") && reason.equals(condition.getReason()));
    }

    /** Whether the node's kubelet admits a pod with this spec. The pod is bound past every scheduler, and removed again. */
    boolean kubeletAdmits(PodSpec original, String node) {
        String name = "twin-" + twins.incrementAndGet();
        create(name, "1", spec -> {
            spec.setInitContainers(original.getInitContainers());
            spec.setContainers(original.getContainers());
            spec.setResources(original.getResources());
            boundTo(node).accept(spec);
        });
        PodInfo verdict = lab.awaitValue(
                "the kubelet's verdict on " + name,
                () -> of(name).stream().map(PodInfo::of).findAny().orElse(null),
                facts -> facts.stage() != PodInfo.Stage.BOUND);
        forceDelete(name);
        return verdict.rejection() == null;
    }

    void delete(String name) {
        client.pods().inNamespace(namespace).withName(name).delete();
    }

    void forceDelete(String name) {
        client.pods().inNamespace(namespace).withName(name).withGracePeriod(0).delete();
        lab.await(name + " to go", () -> !pods.containsKey(name));
    }

    List<Pod> all() {
        return List.copyOf(pods.values());
    }

    /** The pods labelled with this name, which those of a Deployment are too. */
    List<Pod> of(String app) {
        return pods.values().stream()
                .filter(pod -> app.equals(pod.getMetadata().getLabels().get("app")))
                .toList();
    }

    /** How many pods with this label have a node. */
    long bound(String app) {
        return of(app).stream()
                .filter(pod -> pod.getSpec().getNodeName() != null)
                .count();
    }

    void awaitRunning(String app, int count) {
        lab.await(
                count + " pods of " + app + " to run",
                () -> of(app).stream().filter(ClusterState::works).count() == count);
    }

    String awaitAdmitted(String app) {
        Pod pod = lab.awaitValue(
                        app + " to be admitted",
                        () -> of(app),
                        found -> found.stream()
                                .map(PodInfo::of)
                                .anyMatch(facts -> facts.stage().compareTo(PodInfo.Stage.BOUND) > 0))
                .getFirst();
        assertThat(PodInfo.of(pod).rejection()).as(pod.getStatus().getMessage()).isNull();
        return pod.getSpec().getNodeName();
    }

    void awaitPhase(String app, String phase) {
        lab.await(
                app + " to be " + phase,
                () -> of(app).stream()
                        .anyMatch(pod -> phase.equals(pod.getStatus().getPhase())));
    }

    /** Only a live scheduler writes the reason, so this proves that one turned the pod away. */
    void awaitWaiting(String app, String reason) {
        try {
            lab.await(
                    app + " to wait with: " + reason,
                    () -> of(app).stream()
                            .filter(pod -> pod.getSpec().getNodeName() == null)
                            .anyMatch(pod -> whyWaiting(pod).orElse("").contains(reason)));
        } catch (AssertionError e) {
            throw new AssertionError(
                    of(app).stream()
                                    .map(pod -> pod.getSpec().getNodeName() + " " + whyWaiting(pod))
                                    .toList()
                            + " " + e.getMessage(),
                    e);
        }
    }

    static Optional<String> whyWaiting(Pod pod) {
        return PodStatuses.condition(pod, "PodScheduled").map(PodCondition::getMessage);
    }
}
