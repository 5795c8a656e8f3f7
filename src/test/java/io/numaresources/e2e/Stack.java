package io.numaresources.e2e;

import io.fabric8.kubernetes.api.model.Pod;
import io.numaresources.api.NUMAResourcesOperator;
import io.numaresources.api.NUMAResourcesScheduler;
import io.numaresources.api.NodeResourceTopology;
import io.numaresources.health.Conditions;
import java.util.List;
import java.util.function.Predicate;

/** Installs the product as its users do. */
public final class Stack {
    public static final String NAMESPACE = "numaresources";
    public static final String OPERATOR = "numaresources-controller-manager";
    static final String EXPORTED = "numa=exported";
    static final String OPERATOR_LEASE = "0e2a6bd3.openshift-kni.io";

    // If it cannot come up at all, every later test would wait for it in vain.
    private static boolean attempted;
    private static boolean everInstalled;

    private Stack() {}

    /** The operator and manifests/quickstart.yaml, at rest. Quick if they are there already. */
    public static void install(Lab lab) {
        if (attempted && !everInstalled) {
            throw new AssertionError("The stack has never come up on this cluster: see the first failure");
        }
        attempted = true;
        installOperator(lab);
        lab.kubectl("apply", "-f", "manifests/quickstart.yaml");
        awaitCalm(lab);
        everInstalled = true;
    }

    /** The CRDs and the operator, but no resources. */
    public static void installOperator(Lab lab) {
        if (lab.client()
                        .apps()
                        .deployments()
                        .inNamespace(NAMESPACE)
                        .withName(OPERATOR)
                        .get()
                == null) {
            lab.kubectl("apply", "--server-side", "--force-conflicts", "-k", "operator");
        }
        awaitOperator(lab, NAMESPACE);
    }

    /** Until nothing is left of what an earlier test upset. Status alone may be yet to show that. */
    public static void awaitCalm(Lab lab) {
        awaitHealthy(lab, _ -> false);
    }

    static void awaitHealthy(Lab lab, Predicate<String> allowedFault) {
        lab.awaitSparingly("every pod of ours to work, every node to be open, and status to say so", () -> {
            ClusterState state = ClusterState.read(lab);
            return state.isHealthy() && state.faults().allMatch(allowedFault);
        });
    }

    /** Gives the one node group these fields. With none, the default group is back. */
    static void configureExporters(Lab lab, String fields) {
        String groups = fields.isEmpty() ? "null" : "[{name: all, %s}]".formatted(fields);
        lab.kubectl(
                "patch",
                "numaresop",
                NUMAResourcesOperator.NAME,
                "--type=merge",
                "-p",
                "spec: {nodeGroups: %s}".formatted(groups));
        lab.awaitCondition(NUMAResourcesOperator.class, Conditions.AVAILABLE, "True");
    }

    /** From now on only the present nodes, and those given {@link #EXPORTED}, are in a node group. */
    static void confineExporters(Lab lab) {
        lab.kubectl("label", "nodes", "--all", "--overwrite", EXPORTED);
        configureExporters(lab, "nodeSelector: {%s}".formatted(EXPORTED.replace("=", ": ")));
    }

    static void releaseExporters(Lab lab) {
        configureExporters(lab, "");
        lab.kubectl("label", "nodes", "--all", EXPORTED.replaceFirst("=.*", "-"));
    }

    public static Pod awaitOperator(Lab lab, String namespace) {
        return awaitPod(lab, namespace, "app=numaresources-operator", _ -> true);
    }

    /** A Ready pod that is not on its way out. */
    static Pod awaitPod(Lab lab, String namespace, String labelSelector, Predicate<Pod> test) {
        return lab.awaitValue(
                "a Ready pod with " + labelSelector,
                () -> pods(lab, namespace, labelSelector).stream()
                        .filter(ClusterState::works)
                        .filter(test)
                        .findFirst()
                        .orElse(null),
                _ -> true);
    }

    public static void awaitExporters(Lab lab) {
        lab.awaitCondition(NUMAResourcesOperator.class, Conditions.AVAILABLE, "True");
        lab.await(
                "every node's report",
                () -> lab.client().nodes().list().getItems().stream()
                        .allMatch(node -> lab.client()
                                        .resources(NodeResourceTopology.class)
                                        .withName(node.getMetadata().getName())
                                        .get()
                                != null));
    }

    /** Until the scheduler of the present spec is the one that runs. */
    public static void awaitScheduler(Lab lab) {
        lab.awaitCondition(NUMAResourcesScheduler.class, Conditions.PROGRESSING, "False");
        lab.awaitCondition(NUMAResourcesScheduler.class, Conditions.AVAILABLE, "True");
    }

    public static List<Pod> pods(Lab lab, String namespace, String labelSelector) {
        return lab.client()
                .pods()
                .inNamespace(namespace)
                .withLabelSelector(labelSelector)
                .list()
                .getItems();
    }

    static void awaitNothingOfOurs(Lab lab, String namespace) {
        String kinds =
                "daemonsets,deployments,jobs,configmaps,services,serviceaccounts,networkpolicies,poddisruptionbudgets,roles,rolebindings,"
                        + "clusterroles,clusterrolebindings,validatingadmissionpolicies,validatingadmissionpolicybindings";
        lab.await(
                "the operator's objects to go",
                () -> lab.kubectl(
                                "get",
                                kinds,
                                "-n",
                                namespace,
                                "-l",
                                "app.kubernetes.io/managed-by=numaresources-operator",
                                "-o",
                                "name")
                        .isEmpty());
    }
}
