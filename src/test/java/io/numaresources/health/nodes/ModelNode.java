package io.numaresources.health.nodes;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.NodeBuilder;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import io.numaresources.api.ExporterSettings;
import io.numaresources.api.ExporterSettings.Fingerprinting;
import io.numaresources.api.Names;
import io.numaresources.api.NodeResourceTopology;
import io.numaresources.k8s.PodName;
import io.numaresources.kubelet.Admission;
import io.numaresources.kubelet.NodeState;
import io.numaresources.kubelet.Verdict;
import io.numaresources.kubelet.pod.PodDemand;
import io.numaresources.model.machine.CpuSet;
import io.numaresources.model.machine.Devices;
import io.numaresources.model.machine.KubeletPolicy;
import io.numaresources.model.machine.KubeletPolicy.Alignment;
import io.numaresources.model.machine.Machine;
import io.numaresources.model.machine.Zone;
import io.numaresources.model.machine.ZoneSet;
import io.numaresources.model.report.ExporterProblem;
import io.numaresources.model.report.ListedPod;
import io.numaresources.model.report.NrtWriter;
import io.numaresources.model.report.Report;
import io.numaresources.scheduling.Machines;
import io.numaresources.scheduling.PodShapes;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The API objects of a node with zones of 14 and 16 CPUs, each with 32Gi, 2Gi of huge pages and two GPUs. */
public final class ModelNode {
    public static final Instant START = Instant.parse("2026-01-01T00:00:00Z");
    public static final String EXPORTERS = "numaresources";
    public static final OwnerReference REPLICA_SET =
            new OwnerReference("apps/v1", null, true, "ReplicaSet", "web", "uid-web");

    public final Node node;
    public final Pod exporter;
    public final List<Pod> pods = new ArrayList<>();
    public final List<ListedPod> listed = new ArrayList<>();
    public final List<ExporterProblem> problems = new ArrayList<>();
    private final String name;
    private final Machine machine;

    public static KubeletPolicy policy(Alignment alignment, String... cpuOption) {
        Map<String, String> options = cpuOption.length == 0 ? Map.of() : Map.of(cpuOption[0], "true");
        return new KubeletPolicy(alignment, KubeletPolicy.Scope.POD, true, options, true, Map.of());
    }

    public static ModelNode wholeCores(String name) {
        return new ModelNode(name, policy(Alignment.SINGLE_NUMA_NODE, KubeletPolicy.FULL_PCPUS_ONLY));
    }

    public ModelNode(String name) {
        this(name, policy(Alignment.SINGLE_NUMA_NODE));
    }

    public ModelNode(String name, KubeletPolicy policy) {
        this.name = name;
        machine = new Machine(
                policy,
                List.of(zone(0, policy), zone(1, policy)),
                policy.staticCpus() ? CpuSet.parse("1-15,17-31") : CpuSet.EMPTY,
                List.of(new Devices(Machines.GPU, ZoneSet.of(0), 2), new Devices(Machines.GPU, ZoneSet.of(1), 2)));
        var amounts = Map.of(
                "cpu",
                new Quantity("30"),
                "memory",
                new Quantity("64Gi"),
                "hugepages-2Mi",
                new Quantity("4Gi"),
                Machines.GPU,
                new Quantity("4"),
                "pods",
                new Quantity("110"));
        node = new NodeBuilder()
                .withNewMetadata()
                .withName(name)
                .withUid("uid-" + name)
                .endMetadata()
                .withNewSpec()
                .endSpec()
                .withNewStatus()
                .withCapacity(amounts)
                .withAllocatable(amounts)
                .withNewNodeInfo()
                .withBootID("boot")
                .withKubeletVersion("v1.34.3")
                .endNodeInfo()
                .endStatus()
                .build();
        exporter = pod("exporter-" + name, "0 memory=0 burstable", name, "Running");
        exporter.getMetadata().setNamespace(EXPORTERS);
        exporter.getMetadata().setLabels(Map.of(Names.EXPORTER_LABEL, Names.EXPORTER_LABEL_VALUE));
        exporter.setStatus(exporter.getStatus()
                .edit()
                .addNewCondition()
                .withType("Ready")
                .withStatus("True")
                .endCondition()
                .build());
        String settings = new ExporterSettings(
                        "all", Fingerprinting.Enabled, 1000, false, List.of(), true, false, false)
                .toJson();
        exporter.setSpec(exporter.getSpec()
                .edit()
                .editFirstContainer()
                .addNewEnv()
                .withName(ExporterSettings.VARIABLE)
                .withValue(settings)
                .endEnv()
                .endContainer()
                .build());
    }

    /** In the words of {@link PodShapes}. The node is null for a pod that has none. */
    public static Pod pod(String name, String shape, String node, String phase) {
        return new PodBuilder()
                .withNewMetadata()
                .withNamespace("default")
                .withName(name)
                .withUid("uid-" + name)
                .withCreationTimestamp(START.toString())
                .endMetadata()
                .withNewSpecLike(PodShapes.spec(shape))
                .withNodeName(node)
                .endSpec()
                .withNewStatus()
                .withPhase(phase)
                .endStatus()
                .build();
    }

    /** The pod runs where the kubelet would put it, and the report says so. */
    public ModelNode run(String podName, String shape) {
        Pod pod = pod(podName, shape, name, "Running");
        var state =
                NodeState.of(machine, listed.stream().map(ListedPod::running).toList());
        var admitted = (Verdict.Admitted) Admission.admit(state, PodDemand.of(pod));
        pods.add(pod);
        listed.add(new ListedPod(
                new PodName("default", podName), pod.getMetadata().getUid(), false, admitted.listed(), null));
        return this;
    }

    public NodeResourceTopology report() {
        return NrtWriter.write(
                name,
                new Report(machine, "boot", "all", listed, problems),
                listed,
                Fingerprinting.EnabledExclusiveResources);
    }

    /** The standard fields alone. */
    public NodeResourceTopology foreignReport() {
        NodeResourceTopology report = report();
        report.attributes = report.attributes.stream()
                .filter(attribute -> !attribute.name().startsWith(Names.PREFIX))
                .toList();
        return report;
    }

    public List<HasMetadata> objects() {
        var all = new ArrayList<HasMetadata>(List.of(node, exporter, report()));
        all.addAll(pods);
        return all;
    }

    private static Zone zone(int id, KubeletPolicy policy) {
        Map<String, Long> memory = Map.of("memory", 32L << 30, "hugepages-2Mi", 2L << 30);
        return Machines.zone(id, memory, policy.staticMemory() ? memory : Map.of());
    }
}
