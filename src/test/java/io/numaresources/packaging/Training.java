package io.numaresources.packaging;

import static io.numaresources.standin.StandInApi.JSON;
import static io.numaresources.standin.StandInNode.yaml;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.numaresources.api.Names;
import io.numaresources.standin.ObjectStore;
import io.numaresources.standin.RoleProcess;
import io.numaresources.standin.StandInApi;
import io.numaresources.standin.StandInNode;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionTimeoutException;

/** Puts each role through its usual work on a stand-in node, and writes the lists of the classes that they load. */
public final class Training {
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private final StandInNode node;
    private final ObjectStore store;
    private final Path lists;

    Training(StandInNode node, Path lists) {
        this.node = node;
        this.lists = lists;
        store = node.api().store();
    }

    /** The arguments are an empty directory for the stand-in, and the one for the lists. */
    public static void main(String[] args) throws IOException {
        try (var node = new StandInNode(Path.of(args[0]), 16)) {
            var training = new Training(node, Path.of(args[1]));
            training.describeCluster();
            try (RoleProcess exporter = training.start("exporter");
                    RoleProcess extender = training.start("extender");
                    RoleProcess operator = training.start("operator")) {
                training.exercise(exporter, extender, operator);
            }
        }
    }

    private RoleProcess start(String role) throws IOException {
        return new RoleProcess(role, node, List.of("-Xshare:off", "-XX:DumpLoadedClassList=" + lists.resolve(role)));
    }

    void describeCluster() {
        StandInApi api = node.api();
        api.answer("/version", _ -> yaml("{major: '1', minor: '34', gitVersion: v1.34.3}"));
        api.answer("/api", _ -> yaml("items: []"));
        api.answer("/apis", _ -> yaml("""
                items:
                  - metadata: {name: topology.node.k8s.io}
                    versions: [{version: v1alpha2, resources: [{resource: noderesourcetopologies}]}]
                  - metadata: {name: admissionregistration.k8s.io}
                    versions: [{version: v1, resources: [{resource: validatingadmissionpolicies}]}]
                """));
        api.answer("/apis/authorization.k8s.io/v1/selfsubjectrulesreviews", _ -> yaml("""
                status: {resourceRules: [{apiGroups: ['*'], resources: ['*'], verbs: ['*']}]}
                """));
        api.answer("/api/v1/namespaces/default/events", event -> event);
        store.put(
                "namespaces",
                yaml("{apiVersion: v1, kind: Namespace, metadata: {name: %s}}".formatted(RoleProcess.NAMESPACE)));
        store.put("endpointslices", yaml("""
                {apiVersion: discovery.k8s.io/v1, kind: EndpointSlice, metadata: {name: kubernetes, namespace: default}, ports: [{port: 6443}]}
                """));
        store.put("leases", yaml("""
                apiVersion: coordination.k8s.io/v1
                kind: Lease
                metadata: {name: %s, namespace: %s}
                spec: {holderIdentity: self_1, leaseDurationSeconds: 3600, renewTime: "2100-01-01T00:00:00.000000Z"}
                """.formatted(RoleProcess.SCHEDULER, RoleProcess.NAMESPACE)));
        for (String kind : List.of("Operator", "Scheduler")) {
            store.put("numaresources" + kind.toLowerCase(Locale.ROOT) + "s", yaml("""
                    {apiVersion: nodetopology.openshift.io/v1, kind: NUMAResources%s, metadata: {name: numaresources%s}, spec: {}}
                    """.formatted(
                            kind, kind.toLowerCase(Locale.ROOT))));
        }
        node.start("first", 2, 3);
        ObjectNode exporter = node.pod("exporter", 0);
        exporter.withObject("/metadata").put("namespace", RoleProcess.NAMESPACE);
        exporter.withObject("/metadata/labels").put(Names.EXPORTER_LABEL, Names.EXPORTER_LABEL_VALUE);
        store.put("pods", exporter);
    }

    void exercise(RoleProcess exporter, RoleProcess extender, RoleProcess operator) throws IOException {
        for (RoleProcess role : List.of(exporter, extender, operator)) {
            await(role, "be ready", role::isReady);
        }
        await(
                operator,
                "make a DaemonSet and a Job",
                () -> !store.all("daemonsets").isEmpty() && !store.all("jobs").isEmpty());
        node.start("second", 8, 9);
        await(exporter, "report a pod", () -> node.reportedPods().contains("second"));
        schedule(extender, "fits", 2);
        schedule(extender, "waits", 64);
        node.remove("first");
        await(exporter, "drop a pod", () -> !node.reportedPods().contains("first"));
        await(
                operator,
                "write status",
                () -> store.all("numaresourcesschedulers")
                        .getFirst()
                        .path("status")
                        .has("conditions"));
        for (RoleProcess role : List.of(exporter, extender, operator)) {
            await(role, "serve metrics", () -> role.scrape() == HttpURLConnection.HTTP_OK);
        }
    }

    private void schedule(RoleProcess extender, String name, int cpus) throws IOException {
        ObjectNode pending = node.pod(name, cpus);
        pending.withObject("/spec").remove("nodeName");
        pending.putObject("status").put("phase", "Pending");
        JsonNode pod = store.put("pods", pending);
        node.api().answer("/api/v1/namespaces/default/pods/" + name + "/binding", body -> body);
        Map<String, Object> candidates = Map.of("Pod", pod, "NodeNames", List.of(StandInNode.NAME));
        post(extender, "filter", candidates);
        post(extender, "prioritize", candidates);
        post(
                extender,
                "bind",
                Map.of(
                        "PodNamespace",
                        "default",
                        "PodName",
                        name,
                        "PodUID",
                        pod.at("/metadata/uid"),
                        "Node",
                        StandInNode.NAME));
    }

    private static void post(RoleProcess extender, String verb, Object body) throws IOException {
        var connection = (HttpURLConnection) URI.create("http://" + extender.address(Names.EXTENDER_PORT) + "/" + verb)
                .toURL()
                .openConnection(Proxy.NO_PROXY);
        connection.setDoOutput(true);
        connection.setReadTimeout((int) PATIENCE.toMillis());
        JSON.writeValue(connection.getOutputStream(), body);
        connection.getInputStream().close();
    }

    private static void await(RoleProcess role, String what, Callable<Boolean> condition) {
        try {
            Awaitility.await()
                    .pollInSameThread()
                    .pollDelay(Duration.ZERO)
                    .atMost(PATIENCE)
                    .until(condition);
        } catch (ConditionTimeoutException e) {
            throw new IllegalStateException("the " + role + " in training did not " + what + ":\n" + role.log(), e);
        }
    }
}
