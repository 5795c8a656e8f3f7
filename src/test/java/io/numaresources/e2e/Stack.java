package io.numaresources.e2e;

import io.fabric8.kubernetes.api.model.Pod;
import io.numaresources.api.NUMAResourcesOperator;
import io.numaresources.api.NodeResourceTopology;
import io.numaresources.health.Conditions;
import java.util.List;

/** Installs the product as its users do. */
public final class Stack {
    public static final String NAMESPACE = "numaresources";
    public static final String OPERATOR = "numaresources-controller-manager";
    private static final String SCHEDULER = "numaresourcesscheduler/numaresourcesscheduler";

    // If it cannot come up at all, every later test would wait for it in vain.
    private static boolean attempted;
    private static boolean everInstalled;

    private Stack() {}

    /** The operator and manifests/quickstart.yaml, with every node reporting. Quick if they are there already. */
    public static void install(Lab lab) {
        if (attempted && !everInstalled) {
            throw new AssertionError("The stack has never come up on this cluster: see the first failure");
        }
        attempted = true;
        installOperator(lab);
        lab.kubectl("apply", "-f", "manifests/quickstart.yaml");
        awaitExporters(lab);
        awaitScheduler(lab);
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

    public static void awaitOperator(Lab lab, String namespace) {
        lab.await(
                "the operator",
                () -> pods(lab, namespace, "app=numaresources-operator").stream()
                        .anyMatch(pod -> !pod.isMarkedForDeletion()
                                && lab.client().resource(pod).isReady()));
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
        lab.await(
                "the scheduler",
                () -> lab.tryKubectl("", "wait", SCHEDULER, "--for=condition=Available", "--timeout=5s")
                                        .exitCode()
                                == 0
                        && lab.tryKubectl("", "wait", SCHEDULER, "--for=condition=Progressing=False", "--timeout=5s")
                                        .exitCode()
                                == 0);
    }

    public static List<Pod> pods(Lab lab, String namespace, String labelSelector) {
        return lab.client()
                .pods()
                .inNamespace(namespace)
                .withLabelSelector(labelSelector)
                .list()
                .getItems();
    }
}
