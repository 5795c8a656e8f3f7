package io.numaresources.extender;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.WatchEvent;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.numaresources.admission.Admission;
import io.numaresources.admission.NodeState;
import io.numaresources.admission.Verdict;
import io.numaresources.api.ExporterSettings.Fingerprinting;
import io.numaresources.api.ExtenderSettings;
import io.numaresources.api.NodeResourceTopology;
import io.numaresources.placement.ExporterGroup;
import io.numaresources.placement.NodeFacts;
import io.numaresources.placement.PodFacts;
import io.numaresources.serving.LeanJson;
import io.numaresources.serving.LiveLedger;
import io.numaresources.topology.CpuSet;
import io.numaresources.topology.KubeletPolicy;
import io.numaresources.topology.KubeletPolicy.Alignment;
import io.numaresources.topology.KubeletPolicy.Scope;
import io.numaresources.topology.ListedPod;
import io.numaresources.topology.Machine;
import io.numaresources.topology.NrtReader;
import io.numaresources.topology.NrtWriter;
import io.numaresources.topology.Report;
import io.numaresources.topology.Zone;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Schedules bursts onto a made-up node, through a server and a ledger of its own, so that the JVM has compiled that
 * path before the first real burst. It never talks to the cluster.
 */
final class Rehearsal implements AutoCloseable {
    static final int PODS_IN_A_BURST = 6;
    private static final String NAME = "rehearsal";
    private static final long ZONE_BYTES = 64L << 30;
    private static final Machine MACHINE = new Machine(
            new KubeletPolicy(Alignment.SINGLE_NUMA_NODE, Scope.CONTAINER, true, Map.of(), true, Map.of()),
            List.of(zone(0), zone(1)),
            CpuSet.parse("0-31"),
            List.of());

    private final LeanJson json;
    private final LiveLedger live = new LiveLedger(NAME);
    private final VerbServer server;
    private final KubernetesClient client;

    Rehearsal(LeanJson json, ExtenderSettings settings) throws IOException {
        this.json = json;
        var metrics = new SimpleMeterRegistry();
        server = new VerbServer(0, json.mapper(), metrics).serve("api", JsonNode.class, binding -> binding);
        Config loopback = Config.empty();
        loopback.setMasterUrl("http://127.0.0.1:" + server.address().getPort() + "/");
        loopback.setNoProxy(new String[] {"127.0.0.1"});
        loopback.setHttp2Disable(true);
        client = json.clientBuilder().withConfig(loopback).build();
        Verbs.over(live, settings, client, () -> true, () -> true, metrics).serveOn(server);
        Map<String, Long> amounts = Map.of("cpu", 32_000L, "memory", 2 * ZONE_BYTES, "pods", 110L);
        live.update(() -> {
            live.ledger().putNode(new NodeFacts(NAME, NAME, NAME, "", Map.of(), List.of(), amounts, amounts));
            // A paused group needs no exporter pod.
            live.ledger().putGroup(NAME, Optional.of(new ExporterGroup(NAME, true, Map.of(), List.of(), List.of())));
        });
    }

    /** Returns how many pods were bound. */
    int burst() {
        report(List.of());
        var listed = new ArrayList<ListedPod>();
        NodeState kubelet = NodeState.of(MACHINE, List.of());
        for (int number = 0; number < PODS_IN_A_BURST; number++) {
            if (!schedule(number)) {
                break;
            }
            PodFacts pod = see(pod(number, NAME));
            if (Admission.admit(kubelet, pod.demand()) instanceof Verdict.Admitted admitted) {
                kubelet = kubelet.plusRunning(admitted);
                listed.add(new ListedPod(pod.name(), pod.uid(), false, admitted.listed(), null));
            }
            if (number % 3 == 2) {
                report(listed);
            }
        }
        live.update(() -> listed.forEach(pod -> live.ledger().removePod(pod.name())));
        return listed.size();
    }

    private boolean schedule(int number) {
        Pod pod = pod(number, "");
        PodFacts facts = see(pod);
        var candidates = new Wire.Candidates(pod, List.of(NAME));
        client.raw("/filter", "POST", candidates);
        client.raw("/prioritize", "POST", candidates);
        String answer =
                client.raw("/bind", "POST", new Wire.Bind(NAME, facts.name().name(), facts.uid(), NAME));
        return json.serialization().unmarshal(answer, Wire.Bound.class).error().isEmpty();
    }

    private Pod pod(int number, String node) {
        return (Pod) watched("""
                {"kind": "Pod", "apiVersion": "v1",
                 "metadata": {"namespace": "rehearsal", "name": "p%1$d", "uid": "p%1$d", "creationTimestamp": "%4$s"},
                 "spec": {"nodeName": "%3$s", "containers": [
                   {"name": "c", "resources": {"limits": {"cpu": "%2$d", "memory": "1Gi"}}}]},
                 "status": {"phase": "Pending", "conditions": [{"type": "PodScheduled", "status": "True"}]}}""".formatted(number, 2 + number % 2 * 2, node, Instant.now()));
    }

    private PodFacts see(Pod pod) {
        PodFacts facts = live.read(() -> live.ledger().facts(pod));
        live.update(() -> live.ledger().putPod(facts));
        return facts;
    }

    private void report(List<ListedPod> pods) {
        var report = new Report(MACHINE, NAME, NAME, pods, List.of());
        String stored = json.serialization().asJson(NrtWriter.write(NAME, report, pods, Fingerprinting.Disabled));
        live.update(() -> live.ledger().putReading(NAME, NrtReader.read((NodeResourceTopology) watched(stored))));
    }

    private Object watched(String object) {
        return json.serialization()
                .unmarshal("{\"type\": \"MODIFIED\", \"object\": " + object + "}", WatchEvent.class)
                .getObject();
    }

    private static Zone zone(int id) {
        return new Zone(
                id,
                IntStream.range(id * 8, id * 8 + 8)
                        .mapToObj(core -> new Zone.Core(id, CpuSet.of(core, core + 16)))
                        .toList(),
                List.of(),
                Map.of("memory", ZONE_BYTES),
                Map.of("memory", ZONE_BYTES));
    }

    @Override
    public void close() {
        client.close();
        server.close();
    }
}
