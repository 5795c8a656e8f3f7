package io.numaresources.e2e;

import io.fabric8.kubernetes.api.model.NodeBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodStatusBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.Toleration;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.numaresources.api.ExporterSettings.Fingerprinting;
import io.numaresources.api.Names;
import io.numaresources.api.NodeResourceTopology;
import io.numaresources.k8s.PodName;
import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.model.report.ListedPod;
import io.numaresources.model.report.NrtWriter;
import io.numaresources.model.report.Report;
import io.numaresources.scheduling.ModelKubelet;
import io.numaresources.scheduling.PodShapes;
import io.numaresources.scheduling.Servers;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** A Node with no machine behind it. The admission model is its kubelet, and it reports each pod that it admits. */
final class SimulatedNode {
    static final int PODS = 10;
    private static final int GUARANTEED_PODS = 4;
    private static final String BOOT = "boot";

    private final KubernetesClient client;
    private final String name;
    private final String group;
    private final ModelKubelet kubelet;
    private final Map<PodName, String> uids = new HashMap<>();
    private String reportVersion;

    /** Creates the node with its pods, one of which passes for a Ready exporter, and its first report. */
    SimulatedNode(KubernetesClient client, int number, String group) {
        this.client = client;
        this.group = group;
        name = "worker-%04d.example.com".formatted(number);
        var random = new Random(number);
        kubelet = new ModelKubelet(Servers.next(random));
        register();
        startExporter();
        for (int i = 1; i < PODS; i++) {
            Pod pod = resident("default", i + "." + name, i <= GUARANTEED_PODS ? Servers.resident(random) : null);
            PodInfo facts = PodInfo.of(client.resource(pod).create());
            if (facts.demand().needsAlignment() && !hold(facts)) {
                throw new AssertionError(name + " has no room for its own pods");
            }
        }
        report();
    }

    String name() {
        return name;
    }

    /** No controller runs that would lift a new node's taint. */
    static Pod pod(String namespace, String name, PodSpec spec) {
        spec.getTolerations().add(new Toleration(null, "node.kubernetes.io/not-ready", "Exists", null, null));
        return new PodBuilder()
                .withNewMetadata()
                .withNamespace(namespace)
                .withName(name)
                .endMetadata()
                .withSpec(spec)
                .build();
    }

    /** Returns false if a kubelet would reject the pod. */
    synchronized boolean admit(PodInfo pod) {
        boolean admitted = hold(pod);
        if (admitted) {
            report();
        }
        return admitted;
    }

    private boolean hold(PodInfo pod) {
        uids.put(pod.name(), pod.uid());
        return kubelet.admit(pod);
    }

    private Pod resident(String namespace, String podName, String guaranteedShape) {
        PodSpec spec = PodShapes.spec(guaranteedShape == null ? "100m burstable" : guaranteedShape);
        Workloads.boundTo(name).accept(spec);
        return pod(namespace, podName, spec);
    }

    private void register() {
        Map<String, Quantity> amounts = Map.of(
                "cpu", new Quantity(Integer.toString(Servers.ALLOCATABLE_CPUS)),
                "memory", new Quantity(Long.toString(Servers.ALLOCATABLE_MEMORY)),
                "pods", new Quantity("250"));
        client.resource(new NodeBuilder()
                        .withNewMetadata()
                        .withName(name)
                        .addToLabels(Workloads.HOSTNAME, name)
                        .addToLabels("kubernetes.io/os", "linux")
                        .addToLabels("kubernetes.io/arch", "amd64")
                        .endMetadata()
                        .withNewStatus()
                        .withCapacity(amounts)
                        .withAllocatable(amounts)
                        .addNewCondition()
                        .withType("Ready")
                        .withStatus("True")
                        .endCondition()
                        .withNewNodeInfo()
                        .withBootID(BOOT)
                        .withKubeletVersion("v" + Lab.variable("KUBERNETES_VERSION"))
                        .endNodeInfo()
                        .endStatus()
                        .build())
                .create();
    }

    private void startExporter() {
        Pod wanted = resident(Stack.NAMESPACE, "exporter." + name, null);
        wanted.getMetadata().setLabels(Map.of(Names.EXPORTER_LABEL, Names.EXPORTER_LABEL_VALUE));
        Pod exporter = client.resource(wanted).create();
        exporter.setStatus(new PodStatusBuilder(exporter.getStatus())
                .withPhase("Running")
                .addNewCondition()
                .withType("Ready")
                .withStatus("True")
                .endCondition()
                .build());
        client.resource(exporter).updateStatus();
    }

    private void report() {
        List<ListedPod> listed = kubelet.list().entrySet().stream()
                .map(held -> new ListedPod(held.getKey(), uids.get(held.getKey()), false, held.getValue(), null))
                .toList();
        NodeResourceTopology nrt = NrtWriter.write(
                name, new Report(kubelet.machine(), BOOT, group, listed, List.of()), listed, Fingerprinting.Enabled);
        nrt.getMetadata().setResourceVersion(reportVersion);
        var stored = client.resource(nrt);
        reportVersion = (reportVersion == null ? stored.create() : stored.update())
                .getMetadata()
                .getResourceVersion();
    }
}
