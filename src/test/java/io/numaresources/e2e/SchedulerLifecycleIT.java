package io.numaresources.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import io.numaresources.api.SchedulerStatus;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A scheduler that is rolled out: its availability, its repair, its end, and the one it takes over from. */
class SchedulerLifecycleIT {
    private static final Lab LAB = Lab.get();
    private static final SchedulerUser USER = new SchedulerUser(LAB);
    private static final String NAMESPACE = "--namespace=" + Stack.NAMESPACE;
    private static final String KINDS =
            "deployments,configmaps,serviceaccounts,roles,rolebindings,clusterroles,clusterrolebindings,networkpolicies,poddisruptionbudgets";

    /** As numaresources-operator leaves it: no leader election, no probes, and a configuration that can change. */
    private static final String INHERITED = """
            apiVersion: v1
            kind: ConfigMap
            metadata: {name: topo-aware-scheduler-config, namespace: numaresources}
            data:
              config.yaml: |
                apiVersion: kubescheduler.config.k8s.io/v1
                kind: KubeSchedulerConfiguration
                leaderElection: {leaderElect: false}
                profiles: [{schedulerName: topo-aware-scheduler}]
            ---
            apiVersion: v1
            kind: ServiceAccount
            metadata: {name: secondary-scheduler, namespace: numaresources}
            ---
            apiVersion: apps/v1
            kind: Deployment
            metadata: {name: secondary-scheduler, namespace: numaresources}
            spec:
              selector: {matchLabels: {app: secondary-scheduler}}
              template:
                metadata: {labels: {app: secondary-scheduler}}
                spec:
                  serviceAccountName: secondary-scheduler
                  securityContext: {runAsNonRoot: true, runAsUser: 1000, seccompProfile: {type: RuntimeDefault}}
                  volumes: [{name: etckubernetes, configMap: {name: topo-aware-scheduler-config}}]
                  containers:
                    - name: secondary-scheduler
                      image: registry.k8s.io/kube-scheduler:v%s
                      command: [/usr/local/bin/kube-scheduler, --config=/etc/kubernetes/config.yaml]
                      securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
                      volumeMounts: [{name: etckubernetes, mountPath: /etc/kubernetes}]
            """.formatted(Lab.variable("KUBERNETES_VERSION"));

    @BeforeEach
    void install() {
        Stack.install(LAB);
        // A rollout's end is in status one pass before it is in the objects.
        try (var metrics = new Metrics(LAB)) {
            provokeWholePass(metrics);
        }
    }

    @AfterAll
    static void restore() {
        Stack.install(LAB);
        USER.setSpec("");
        USER.awaitSettled();
    }

    @Test
    void availableIsTrueOnlyWhileASchedulerCanBind() {
        LAB.kubectl("cordon", "node-0", "node-1");
        try {
            LAB.kubectl("delete", "pods", NAMESPACE, "-l", "app=secondary-scheduler", "--wait=false");

            // Sooner than the lease would run out.
            LAB.await(
                    "Available to turn false",
                    Duration.ofSeconds(14),
                    () -> USER.condition("Available").getStatus().equals("False"));

            assertThat(USER.await("Degraded", "True", "SchedulerUnavailable").getMessage())
                    .contains("unschedulable");

            USER.setSpec("replicas: 0");
            USER.await("Available", "False", "Stopped");
            LAB.await("the pods to go", () -> USER.pods().isEmpty());
            assertThat(USER.condition("Degraded").getStatus()).isEqualTo("False");
        } finally {
            LAB.kubectl("uncordon", "node-0", "node-1");
            USER.setSpec("");
        }
        USER.awaitSettled();
        PodTraffic.assertBinds(LAB);
    }

    @Test
    void driftIsRepairedButNotWhilePaused() {
        String before = contents();
        List<String> containers = USER.containers();
        USER.setPaused(true);
        try {
            USER.await("Progressing", "False", "Paused");
            LAB.kubectl("delete", "networkpolicies,poddisruptionbudgets", NAMESPACE, "-l", "app=secondary-scheduler");
            LAB.kubectl(
                    "delete",
                    "configmaps",
                    NAMESPACE,
                    "topo-aware-scheduler-config",
                    "topo-aware-scheduler-config-"
                            + USER.status().currentRevision().name());
            LAB.kubectl(
                    "patch",
                    "clusterrole",
                    "topology-aware-scheduler",
                    "--type=json",
                    "-p",
                    "[{op: add, path: /rules/0/resources/-, value: secrets}]");
            LAB.kubectl(
                    "patch",
                    "deployment",
                    "secondary-scheduler",
                    NAMESPACE,
                    "-p",
                    "{\"spec\": {\"minReadySeconds\": 99, \"paused\": true}}");
            LAB.kubectl("set", "env", "deployment/secondary-scheduler", NAMESPACE, "EXTRA=1");
            // The answer to a new generation shows that a whole pass has run since.
            USER.setSpec("probeDeadline: 31s");
            USER.await("Progressing", "False", "Paused");

            assertThat(USER.deployment().getSpec().getMinReadySeconds()).isEqualTo(99);
        } finally {
            USER.setSpec("");
            USER.setPaused(false);
        }
        LAB.await("the objects to be as they were", () -> contents().equals(before));
        assertThat(USER.containers()).isEqualTo(containers);
    }

    @Test
    void passesThatFindNothingChangedWriteNothing() {
        ApiRequests.awaitNoNamespaceEnding(LAB);
        LAB.kubectl("rollout", "status", "deployment/secondary-scheduler", NAMESPACE);
        String versions = versions();
        SchedulerStatus status = USER.status();
        // The scraper's own binding is a write too, so it is made before the count.
        try (var metrics = new Metrics(LAB)) {
            List<String> writes = writes();

            provokeWholePass(metrics);
            provokeWholePass(metrics);

            assertThat(writes()).isNotEmpty().isEqualTo(writes);
        }
        assertThat(versions()).isEqualTo(versions);
        assertThat(USER.status().conditions())
                .containsAll(status.conditions().stream()
                        .filter(condition -> !condition.getType().matches("TopologyReady|RestartSafe"))
                        .toList());
    }

    @Test
    void anIdleOperatorAsksForNothingButItsLease() {
        String schemas =
                flowSchema("operator-lease", 8_000, "resources: [leases], verbs: [get, patch, update]", "/none")
                        + flowSchema(
                                "operator-other",
                                8_001,
                                "resources: ['*'], verbs: [get, list, create, update, patch, delete]",
                                "*");
        LAB.apply(schemas);
        try {
            LAB.await("the server to count the lease's renewals", () -> requests("operator-lease") > 0);
            Stack.awaitCalm(LAB);
            // A label on a node makes both reconcilers run, and the scheduler's also runs every ten seconds.
            LAB.await("seven renewals and some passes with no other request", Duration.ofMinutes(1), () -> {
                long others = requests("operator-other");
                long renewals = requests("operator-lease");
                LAB.kubectl("label", "--overwrite", "node/node-0", "poke=" + renewals);
                LAB.await("renewals", () -> requests("operator-lease") >= renewals + 14);
                return requests("operator-other") == others;
            });
        } finally {
            LAB.delete(schemas);
            LAB.kubectl("label", "node/node-0", "poke-");
        }
    }

    /** The API server counts the requests that match each FlowSchema. Watches are left out, as they must be renewed. */
    private static String flowSchema(String name, int precedence, String rule, String urls) {
        return """
                ---
                apiVersion: flowcontrol.apiserver.k8s.io/v1
                kind: FlowSchema
                metadata: {name: %s}
                spec:
                  matchingPrecedence: %d
                  priorityLevelConfiguration: {name: workload-low}
                  rules:
                    - subjects: [{kind: ServiceAccount, serviceAccount: {namespace: %s, name: %s}}]
                      resourceRules: [{apiGroups: ['*'], namespaces: ['*'], clusterScope: true, %s}]
                      nonResourceRules: [{nonResourceURLs: ['%s'], verbs: ['*']}]
                """.formatted(name, precedence, Stack.NAMESPACE, Stack.OPERATOR, rule, urls);
    }

    private static long requests(String flowSchema) {
        return ApiRequests.total(ApiRequests.lines(
                LAB, "apiserver_flowcontrol_dispatched_requests_total\\{flow_schema=\"%s\".*".formatted(flowSchema)));
    }

    @Test
    void deletionLeavesOnlyWorkloadsAndAnInheritedSchedulerIsReplacedWithoutOverlap() {
        try (PodTraffic traffic = new PodTraffic(LAB)) {
            Pod workload = traffic.add();
            LAB.await("the workload", () -> LAB.client().resource(workload).isReady());

            LAB.kubectl("delete", "numaressched", SchedulerUser.NAME);
            LAB.await(
                    "its objects to go",
                    () -> LAB.kubectl(
                                    "get",
                                    KINDS + ",leases,pods",
                                    NAMESPACE,
                                    "-l",
                                    "app=secondary-scheduler",
                                    "-o",
                                    "name")
                            .isBlank());
            assertThat(LAB.client().resource(workload).isReady()).isTrue();

            LAB.apply(INHERITED);
            LAB.kubectl("rollout", "status", "deployment/secondary-scheduler", NAMESPACE);
            LAB.kubectl("apply", "-f", "manifests/quickstart.yaml");
            LAB.await("our scheduler to take over", () -> {
                assertThat(Stack.pods(LAB, Stack.NAMESPACE, "app=secondary-scheduler").stream()
                                .filter(pod -> "Running".equals(pod.getStatus().getPhase()))
                                .map(pod -> pod.getSpec().getContainers().size())
                                .distinct())
                        .as("kinds of scheduler that run at once")
                        .hasSizeLessThan(2);
                return USER.status() != null
                        && USER.status().rollout() == null
                        && USER.pods().stream()
                                .anyMatch(pod -> pod.getSpec().getContainers().size() == 2);
            });

            USER.awaitSettled();
            assertThat(USER.shownConfiguration()).contains("leaderElect: true");
            assertThat(traffic.awaitAllBound()).isEqualTo(2);
        }
    }

    private static String contents() {
        return LAB.kubectl(
                "get",
                KINDS,
                NAMESPACE,
                "-l",
                "app=secondary-scheduler",
                "-o",
                "jsonpath={range .items[*]}{.metadata.name}{.spec}{.data}{.rules}{end}");
    }

    private static String versions() {
        return LAB.kubectl(
                "get",
                KINDS,
                NAMESPACE,
                "-l",
                "app=secondary-scheduler",
                "-o",
                "jsonpath={.items[*].metadata.resourceVersion}");
    }

    private static List<String> writes() {
        return ApiRequests.series(
                LAB,
                ApiRequests.WRITES,
                "clusterroles|clusterrolebindings|rolebindings|networkpolicies|poddisruptionbudgets|deployments|jobs",
                "");
    }

    /** The second pass to end began after this call. */
    private static void provokeWholePass(Metrics metrics) {
        Pod operator = Stack.awaitOperator(LAB, Stack.NAMESPACE);
        for (int pass = 0; pass < 2; pass++) {
            long before = metrics.passes(operator, "scheduler");
            LAB.kubectl(
                    "annotate", "--overwrite", "pods", NAMESPACE, "-l", "app=secondary-scheduler", "poke=" + before);
            LAB.await("a pass", () -> metrics.passes(operator, "scheduler") > before);
        }
    }
}
