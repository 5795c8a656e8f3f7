package io.numaresources.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.KubernetesResourceList;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.Watcher;
import io.fabric8.kubernetes.client.WatcherException;
import io.fabric8.kubernetes.client.dsl.AnyNamespaceOperation;
import io.numaresources.api.NodeResourceTopology;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Expires every watch while every client lives on. With the API server held still, the lab's etcd is restarted, changed
 * and compacted. The server cannot resume from there, so it drops its history and answers each watch with 410 Gone. No
 * event ever tells of the changes: only a new list shows them.
 */
final class WatchExpiry {
    /** The pods of each role, by its ServiceAccount. */
    private static final Map<String, String> ROLES = Map.of(
            Stack.OPERATOR,
            "app=numaresources-operator",
            "secondary-scheduler",
            "app=secondary-scheduler",
            "rte",
            "name=resource-topology");

    /** The API server counts requests by flow schema, and by nothing else that tells clients apart. */
    private static final String LISTS_BY_ACCOUNT = """
            ---
            apiVersion: flowcontrol.apiserver.k8s.io/v1
            kind: FlowSchema
            metadata: {name: lists-by-%1$s}
            spec:
              matchingPrecedence: 5000
              priorityLevelConfiguration: {name: workload-low}
              rules:
                - subjects: [{kind: ServiceAccount, serviceAccount: {namespace: numaresources, name: %1$s}}]
                  resourceRules:
                    - {verbs: [list], apiGroups: [topology.node.k8s.io], resources: ["*"], clusterScope: true}
            """;

    private final Lab lab;

    WatchExpiry(Lab lab) {
        this.lab = lab;
    }

    /** Returns once the watches are known to have expired and the same processes to have listed again. */
    void hideTheDeletionOf(Pod pod, String report) {
        String schemas =
                ROLES.keySet().stream().map(LISTS_BY_ACCOUNT::formatted).collect(Collectors.joining());
        lab.apply(schemas);
        try {
            lab.tryKubectl(schemas, "wait", "--for=condition=Dangling=False", "-f", "-")
                    .orFail();
            List<String> containers = containers();
            Map<String, Long> lists =
                    ROLES.keySet().stream().collect(Collectors.toMap(account -> account, this::lists));
            List<CompletableFuture<WatcherException>> witnesses = List.of(
                    endOf(lab.client().pods().inAnyNamespace()),
                    endOf(lab.client().nodes()),
                    endOf(lab.client().resources(NodeResourceTopology.class)));

            deleteUnseen(
                    "/registry/pods/%s/%s"
                            .formatted(
                                    pod.getMetadata().getNamespace(),
                                    pod.getMetadata().getName()),
                    "/registry/topology.node.k8s.io/noderesourcetopologies/" + report);

            lab.await("the test's own watches to end", () -> witnesses.stream().allMatch(CompletableFuture::isDone));
            assertThat(witnesses).map(CompletableFuture::join).allMatch(WatcherException::isHttpGone, "410 Gone");
            ROLES.forEach((account, label) -> lab.awaitSparingly(
                    "each pod of " + account + " to list the reports again",
                    () -> lists(account)
                            >= lists.get(account)
                                    + Stack.pods(lab, Stack.NAMESPACE, label).size()));
            assertThat(containers())
                    .as("containers, none of which may have restarted")
                    .isEqualTo(containers);
        } finally {
            lab.delete(schemas);
        }
    }

    private void deleteUnseen(String... keys) {
        String server = Long.toString(controlProcess("kube-apiserver").pid());
        Command.run(List.of("sh", "-c", "kill -STOP " + server), "").orFail();
        try {
            ProcessHandle etcd = controlProcess("etcd");
            etcd.destroyForcibly();
            lab.await("etcd to end", () -> !etcd.isAlive());
            lab.service("control", "etcd", "start");
            for (String key : keys) {
                assertThat(etcdctl("del", key).strip())
                        .as("keys deleted at " + key)
                        .isEqualTo("1");
            }
            // A compaction spares the revision that it names.
            String written = etcdctl("put", "/watch-expiry", "", "--write-out=json");
            etcdctl("compact", written.replaceFirst("(?s).*\"revision\":(\\d+).*", "$1"));
        } finally {
            Command.run(List.of("sh", "-c", "kill -CONT " + server), "").orFail();
        }
    }

    /** The tests run in the lab's own network. */
    private static String etcdctl(String... args) {
        Stream<String> program =
                Stream.of("etcdctl", "--endpoints=127.0.0.1:2379", "--dial-timeout=1m", "--command-timeout=1m");
        return Command.run(Stream.concat(program, Stream.of(args)).toList(), "").orFail();
    }

    private ProcessHandle controlProcess(String program) {
        try {
            return ProcessHandle.of(Long.parseLong(
                            Files.readString(lab.state().resolve("control/pid")).strip()))
                    .stream()
                    .flatMap(ProcessHandle::children)
                    .filter(child -> child.info().command().orElse("").endsWith("/" + program))
                    .findAny()
                    .orElseThrow();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private long lists(String account) {
        return ApiRequests.total(ApiRequests.lines(
                lab, "apiserver_flowcontrol_dispatched_requests_total\\{flow_schema=\"lists-by-" + account + "\".*"));
    }

    private List<String> containers() {
        return lab.client().pods().inNamespace(Stack.NAMESPACE).list().getItems().stream()
                .flatMap(pod -> pod.getStatus().getContainerStatuses().stream())
                .map(ContainerStatus::getContainerID)
                .toList();
    }

    /** The client resumes a watch by itself after any other end. */
    private static <T extends HasMetadata> CompletableFuture<WatcherException> endOf(
            AnyNamespaceOperation<T, ? extends KubernetesResourceList<T>, ?> objects) {
        var end = new CompletableFuture<WatcherException>();
        objects.withResourceVersion(objects.list().getMetadata().getResourceVersion())
                .watch(new Watcher<T>() {
                    @Override
                    public void eventReceived(Action action, T object) {}

                    @Override
                    public void onClose(WatcherException cause) {
                        end.complete(cause);
                    }
                });
        return end;
    }
}
