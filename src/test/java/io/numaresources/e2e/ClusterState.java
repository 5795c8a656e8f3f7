package io.numaresources.e2e;

import static io.numaresources.health.Conditions.AVAILABLE;
import static io.numaresources.health.Conditions.DEGRADED;
import static io.numaresources.health.Conditions.PROGRESSING;
import static io.numaresources.health.nodes.TopologyConditions.TOPOLOGY_READY;

import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.api.model.coordination.v1.LeaseSpec;
import io.fabric8.kubernetes.client.readiness.Readiness;
import io.numaresources.api.NUMAResourcesOperator;
import io.numaresources.api.NUMAResourcesScheduler;
import io.numaresources.api.NodeResourceTopology;
import io.numaresources.api.TopologyStatus;
import io.numaresources.health.Conditions;
import io.numaresources.model.report.NrtReader;
import io.numaresources.model.report.Report;
import io.numaresources.render.scheduler.SchedulerNames;
import io.numaresources.rollout.status.SchedulerConditions;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What the cluster shows at one moment beside what status says of it. It is read with no watch and judged with none of
 * the operator's code, for a cluster whose every node should report.
 */
record ClusterState(
        List<Lease> leases,
        List<Node> nodes,
        List<Pod> pods,
        List<NodeResourceTopology> reports,
        NUMAResourcesOperator operator,
        NUMAResourcesScheduler scheduler,
        Instant time) {
    /** Three of its renewals. */
    static final Duration OPERATOR_SILENCE = Duration.ofSeconds(6);

    static ClusterState read(Lab lab) {
        var client = lab.client();
        return new ClusterState(
                client.leases().inNamespace(Stack.NAMESPACE).list().getItems(),
                client.nodes().list().getItems(),
                client.pods().inNamespace(Stack.NAMESPACE).list().getItems(),
                client.resources(NodeResourceTopology.class).list().getItems(),
                client.resources(NUMAResourcesOperator.class)
                        .withName(NUMAResourcesOperator.NAME)
                        .require(),
                client.resources(NUMAResourcesScheduler.class)
                        .withName(NUMAResourcesScheduler.NAME)
                        .require(),
                Instant.now());
    }

    /** Nothing of ours is down, starting or ending, and status says so. */
    boolean isHealthy() {
        return operatorActs()
                && pods.stream().allMatch(ClusterState::works)
                && schedulerIsWhole()
                && everyNodeIsOpen()
                && untruths().isEmpty();
    }

    boolean operatorActs() {
        return lease(Stack.OPERATOR_LEASE)
                .filter(lease -> isHeld(lease, "app=numaresources-operator", OPERATOR_SILENCE))
                .isPresent();
    }

    boolean canBind() {
        return lease(SchedulerNames.LEASE)
                .filter(lease -> lease.getLeaseDurationSeconds() != null
                        && isHeld(
                                lease, "app=secondary-scheduler", Duration.ofSeconds(lease.getLeaseDurationSeconds())))
                .isPresent();
    }

    boolean everyNodeIsOpen() {
        return everyExporterIsReady() && nodes.stream().allMatch(this::hasUsableReport);
    }

    /** The faults of nodes that status counts. */
    Stream<String> faults() {
        return Stream.of(operator.getStatus().topology(), scheduler.getStatus().topology())
                .flatMap(topology -> StatusWatch.listed(topology.faults()).stream())
                .map(TopologyStatus.FaultCount::reason);
    }

    /** What status says that the cluster does not bear out. */
    List<String> untruths() {
        if (operator.getStatus() == null || scheduler.getStatus() == null) {
            return List.of("a resource has no status");
        }
        var untruths = new ArrayList<String>();
        var exporters = new Claims(operator, operator.getStatus().conditions(), untruths);
        exporters.trueExactlyIf(AVAILABLE, everyExporterIsReady());
        exporters.quietIf(everyExporterIsReady());
        exporters.describesNodes(operator.getStatus().topology(), nodes.size(), everyNodeIsOpen());
        var schedulers = new Claims(scheduler, scheduler.getStatus().conditions(), untruths);
        schedulers.trueExactlyIf(AVAILABLE, canBind());
        schedulers.trueExactlyIf(SchedulerConditions.COMPATIBLE, true);
        schedulers.quietIf(schedulerIsWhole());
        schedulers.describesNodes(scheduler.getStatus().topology(), nodes.size(), everyNodeIsOpen());
        return untruths;
    }

    private record Claims(HasMetadata resource, List<Condition> conditions, List<String> untruths) {
        void trueExactlyIf(String type, boolean fact) {
            String due = fact ? "True" : "False";
            if (Conditions.find(conditions, type)
                    .filter(said -> resource.getMetadata().getGeneration().equals(said.getObservedGeneration()))
                    .filter(said -> due.equals(said.getStatus()))
                    .isEmpty()) {
                untruths.add("%s lacks %s=%s".formatted(resource.getKind(), type, due));
            }
        }

        /** A pod that is down may be either on its way or a fault. */
        void quietIf(boolean whole) {
            if (whole) {
                trueExactlyIf(PROGRESSING, false);
                trueExactlyIf(DEGRADED, false);
            }
        }

        void describesNodes(TopologyStatus topology, long nodes, boolean allOpen) {
            trueExactlyIf(TOPOLOGY_READY, allOpen);
            if (topology == null || topology.nodes() != nodes) {
                untruths.add("%s does not count %d nodes".formatted(resource.getKind(), nodes));
            }
        }
    }

    private boolean schedulerIsWhole() {
        int wanted = Optional.ofNullable(scheduler.getSpec())
                .map(spec -> spec.replicas())
                .orElse(Math.min(3, nodes.size()));
        List<Pod> replicas = labelled("app=secondary-scheduler");
        return canBind() && replicas.size() == wanted && replicas.stream().allMatch(ClusterState::works);
    }

    private boolean everyExporterIsReady() {
        return labelled("name=resource-topology").stream()
                .filter(ClusterState::works)
                .map(pod -> pod.getSpec().getNodeName())
                .toList()
                .containsAll(nodes.stream().map(ClusterState::name).toList());
    }

    private boolean hasUsableReport(Node node) {
        return reports.stream()
                .filter(stored -> name(stored).equals(name(node)))
                .anyMatch(stored -> NrtReader.read(stored) instanceof Report report
                        && report.bootId().equals(node.getStatus().getNodeInfo().getBootID())
                        && report.problems().stream()
                                .noneMatch(problem -> problem.kind().voidsReport()));
    }

    private Optional<LeaseSpec> lease(String name) {
        return leases.stream()
                .filter(lease -> name(lease).equals(name))
                .findAny()
                .map(Lease::getSpec);
    }

    private boolean isHeld(LeaseSpec lease, String label, Duration term) {
        return lease.getRenewTime() != null
                && lease.getRenewTime().toInstant().plus(term).isAfter(time)
                && labelled(label).stream()
                        .filter(pod ->
                                works(pod) && ranAt(pod, lease.getRenewTime().toInstant()))
                        .anyMatch(
                                pod -> String.valueOf(lease.getHolderIdentity()).startsWith(name(pod)));
    }

    /** A restarted container has the name of its predecessor, but not that one's lease. */
    private static boolean ranAt(Pod pod, Instant time) {
        String main = pod.getSpec().getContainers().getFirst().getName();
        return pod.getStatus().getContainerStatuses().stream()
                .filter(container -> container.getName().equals(main))
                .map(container -> container.getState().getRunning())
                .anyMatch(running -> running != null
                        && !Instant.parse(running.getStartedAt()).isAfter(time));
    }

    private List<Pod> labelled(String label) {
        return pods.stream()
                .filter(pod -> pod.getMetadata().getLabels().entrySet().stream()
                        .anyMatch(entry -> label.equals(entry.getKey() + "=" + entry.getValue())))
                .toList();
    }

    static boolean works(Pod pod) {
        return !pod.isMarkedForDeletion() && Readiness.isPodReady(pod);
    }

    private static String name(HasMetadata object) {
        return object.getMetadata().getName();
    }
}
