package io.numaresources.e2e;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.numaresources.api.NodeResourceTopology;
import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.model.report.NrtReader;
import io.numaresources.model.report.Report;
import io.numaresources.runtime.client.ForwardingInformer;
import io.numaresources.scheduling.PodShapes;
import io.numaresources.scheduling.Servers;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** Simulated nodes beside the lab's real ones, and pods for a scheduler to bind to them. */
final class SimulatedCluster implements AutoCloseable {
    static final int KINDS_OF_POD = 16;
    private static final String NAMESPACE = "arrivals";

    /** The rate is from the first request that creates a pod until a watch shows the last one bound. */
    record Batch(double podsPerSecond, String cpuPerPod) {}

    private final Lab lab;
    private final String group;
    private final Map<String, SimulatedNode> nodes = new ConcurrentHashMap<>();
    private final Set<String> bound = ConcurrentHashMap.newKeySet();
    private final AtomicInteger answered = new AtomicInteger();
    private final AtomicInteger rejected = new AtomicInteger();
    private final ForwardingInformer<Pod> watch;
    private volatile long pendingBind;
    private int created;

    SimulatedCluster(Lab lab) {
        this.lab = lab;
        var real = lab.client().resources(NodeResourceTopology.class).withName("node-0");
        group = ((Report) NrtReader.read(real.require())).group();
        lab.kubectl("create", "namespace", NAMESPACE);
        lab.tryKubectl("", "create", "serviceaccount", "default", "-n", NAMESPACE);
        var boundPods = lab.client().pods().inNamespace(NAMESPACE).withoutField("spec.nodeName", "");
        watch = ForwardingInformer.start(boundPods, Pod::new, this::arrives, _ -> {});
    }

    void growTo(int size) {
        AtOnce.forRange(nodes.size(), size, number -> {
            var node = new SimulatedNode(lab.client(), number, group);
            nodes.put(node.name(), node);
        });
    }

    /** Creates the pods as fast as it can, and returns once their nodes have reported. */
    Batch schedule(String scheduler, int count) {
        CpuTimes before = CpuTimes.now();
        long start = System.nanoTime();

        AtOnce.forRange(created, created + count, number -> {
            PodSpec spec = PodShapes.spec(Servers.arrival(number % KINDS_OF_POD));
            spec.setSchedulerName(scheduler);
            lab.client()
                    .resource(SimulatedNode.pod(NAMESPACE, "pod-" + number, spec))
                    .create();
        });
        created += count;
        lab.await("every pod to be bound", Duration.ofMinutes(10), () -> answered.get() == created);
        return new Batch(count * 1e9 / (pendingBind - start), CpuTimes.now().since(before, count));
    }

    /** Of the pods that our scheduler bound. */
    int rejected() {
        return rejected.get();
    }

    private void arrives(Pod pod) {
        PodInfo facts = PodInfo.of(pod);
        if (bound.add(facts.uid())) {
            pendingBind = System.nanoTime();
            Thread.startVirtualThread(() -> {
                if (!nodes.get(facts.node()).admit(facts) && facts.scheduler().equals(PodShapes.SCHEDULER)) {
                    rejected.incrementAndGet();
                }
                answered.incrementAndGet();
            });
        }
    }

    @Override
    public void close() {
        watch.close();
    }
}
