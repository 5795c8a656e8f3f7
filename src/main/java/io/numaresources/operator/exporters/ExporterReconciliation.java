package io.numaresources.operator.exporters;

import static java.net.HttpURLConnection.HTTP_BAD_REQUEST;
import static java.net.HttpURLConnection.HTTP_CONFLICT;
import static java.net.HttpURLConnection.HTTP_FORBIDDEN;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.apps.DaemonSet;
import io.fabric8.kubernetes.api.model.rbac.Role;
import io.fabric8.kubernetes.api.model.rbac.RoleBinding;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.numaresources.api.NUMAResourcesOperator;
import io.numaresources.api.NUMAResourcesOperatorSpec;
import io.numaresources.api.Names;
import io.numaresources.health.FirstSeenTimes;
import io.numaresources.health.exporters.DegradedCause;
import io.numaresources.health.exporters.DegradedCause.Reason;
import io.numaresources.health.exporters.ExporterPods;
import io.numaresources.health.exporters.ExporterProgress;
import io.numaresources.k8s.NodeSummary;
import io.numaresources.operator.cluster.OwnedObjects;
import io.numaresources.operator.cluster.TopologyCrd;
import io.numaresources.render.exporter.ExporterDaemonSet;
import io.numaresources.render.exporter.ExporterPermissions;
import io.numaresources.render.exporter.ExporterRenderContext;
import io.numaresources.render.exporter.ExporterUpdates;
import io.numaresources.render.exporter.GroupPlan;
import io.numaresources.render.exporter.Monitoring;
import io.numaresources.render.exporter.NetworkPolicies;
import io.numaresources.render.exporter.ResolvedNodeGroup;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The reads and writes of one reconciliation. An object that the server rejects is reported and stops no other. */
final class ExporterReconciliation {
    private static final String LEAVE_TOPOLOGY_CRD = "config.numa-operator.openshift.io/nrt-api-definition";
    private static final int HTTP_INVALID = 422;

    private final OwnedObjects<NUMAResourcesOperator> objects;
    private final Context<NUMAResourcesOperator> context;
    private final KubernetesClient client;
    private final NUMAResourcesOperator owner;
    private final ExporterRenderContext renderContext;
    private final GroupPlan plan;
    private final Map<String, DaemonSet> daemonSets = new TreeMap<>();
    private final List<DegradedCause> problems = new ArrayList<>();

    ExporterReconciliation(
            OwnedObjects<NUMAResourcesOperator> objects,
            Context<NUMAResourcesOperator> context,
            ExporterRenderContext renderContext,
            GroupPlan plan) {
        this.objects = objects;
        this.context = context;
        this.client = context.getClient();
        this.owner = context.getPrimaryResource();
        this.renderContext = renderContext;
        this.plan = plan;
        exportersAmong(context.getSecondaryResourcesAsStream(DaemonSet.class).toList())
                .forEach(found -> daemonSets.put(found.getMetadata().getName(), found));
    }

    List<DaemonSet> daemonSets() {
        return List.copyOf(daemonSets.values());
    }

    List<DegradedCause> problems() {
        return List.copyOf(problems);
    }

    /** {@code requested} gives what the pods on a node request. */
    void apply(NUMAResourcesOperatorSpec spec, Function<String, Map<String, Long>> requested) {
        if (!"cluster".equals(owner.getMetadata().getAnnotations().get(LEAVE_TOPOLOGY_CRD))) {
            attempt("create the NodeResourceTopology CRD", () -> {
                if (!TopologyCrd.served(renderContext.platform())) {
                    TopologyCrd.createIfAbsent(client);
                }
            });
        }
        if (daemonSets.isEmpty()) {
            attempt("list other namespaces' DaemonSets", this::findExportersElsewhere);
        }
        if (!problems.isEmpty()) {
            // We cannot be sure that a node would not get two exporters.
            return;
        }
        Stream.of(
                        ExporterPermissions.render(renderContext),
                        NetworkPolicies.render(renderContext),
                        Monitoring.render(renderContext))
                .flatMap(List::stream)
                .forEach(object -> attempt("apply " + describe(object), () -> objects.apply(context, object)));
        attempt("update the DaemonSets", () -> applyDaemonSets(spec, requested));
        if (daemonSets.values().stream().map(ExporterProgress::of).allMatch(ExporterProgress::settled)) {
            // OpenShift's exporter needs these for as long as one of its pods runs. Ours does not.
            attempt(
                    "remove the earlier exporter's permissions",
                    () -> Stream.concat(
                                    context.getSecondaryResourcesAsStream(RoleBinding.class),
                                    context.getSecondaryResourcesAsStream(Role.class))
                            .filter(object -> object.hasOwnerReferenceFor(owner))
                            .forEach(object -> objects.delete(context, object)));
        }
    }

    void diagnose(List<Pod> pods, FirstSeenTimes firstSeen, Instant now) {
        if (!TopologyCrd.served(renderContext.platform())) {
            problems.add(new DegradedCause(
                    Reason.TopologyApiUnusable,
                    "The CRD %s is missing or does not serve v1alpha2, and the operator never changes it. Upgrade whatever installed it."
                            .formatted(TopologyCrd.NAME)));
        }
        daemonSets().stream()
                .filter(each -> ExporterProgress.of(each).lacksPods())
                .forEach(this::tryPodOf);
        problems.addAll(plan.keptOffTheirNodes(daemonSets()));
        problems.addAll(ExporterPods.problems(
                pods.stream()
                        .filter(pod -> daemonSets.values().stream().anyMatch(pod::hasOwnerReferenceFor))
                        .toList(),
                firstSeen,
                now));
    }

    private void applyDaemonSets(NUMAResourcesOperatorSpec spec, Function<String, Map<String, Long>> requested) {
        String podSecurity = context.getSecondaryResource(Namespace.class)
                .orElseThrow()
                .getMetadata()
                .getLabels()
                .getOrDefault("pod-security.kubernetes.io/enforce", "unset");
        Map<String, Long> exportersByNode = context.getSecondaryResourcesAsStream(Pod.class)
                .collect(Collectors.groupingBy(
                        pod -> String.valueOf(pod.getSpec().getNodeName()), Collectors.counting()));
        List<DaemonSet> missing = new ArrayList<>();
        GroupPlan accepted = plan;
        for (ResolvedNodeGroup group : plan.groups()) {
            DaemonSet rendered = new ExporterDaemonSet(group, plan.image(), spec, renderContext).render();
            // Any change has the DaemonSet's controller try again at once, not after a back-off of up to 16 minutes.
            rendered.getMetadata().getAnnotations().put(Names.PREFIX + "pod-security", podSecurity);
            List<NodeSummary> notSurging = group.nodes().stream()
                    .filter(node -> exportersByNode.getOrDefault(node.name(), 0L) < 2)
                    .toList();
            ExporterUpdates.choose(rendered, daemonSets.get(group.daemonSetName()), notSurging, requested);
            if (daemonSets.containsKey(group.daemonSetName())) {
                attemptGroup(group, () -> applyDaemonSet(rendered));
            } else if (attemptGroup(
                    group, () -> client.resource(rendered).dryRun().create())) {
                missing.add(rendered);
            } else {
                accepted = accepted.without(group);
            }
        }
        // An old DaemonSet goes once its successor is known to be valid, and before that starts.
        for (DaemonSet old : daemonSets().stream().filter(accepted::supersedes).toList()) {
            objects.delete(context, old);
            daemonSets.remove(old.getMetadata().getName());
        }
        missing.forEach(this::applyDaemonSet);
    }

    private void applyDaemonSet(DaemonSet rendered) {
        daemonSets.put(rendered.getMetadata().getName(), objects.apply(context, rendered));
    }

    /** We may not delete them, and starting ours would give nodes two exporters. */
    private void findExportersElsewhere() {
        exportersAmong(client.apps()
                        .daemonSets()
                        .inAnyNamespace()
                        .withoutField("metadata.namespace", renderContext.namespace())
                        .list()
                        .getItems())
                .filter(found -> found.hasOwnerReferenceFor(owner))
                .forEach(found -> problems.add(new DegradedCause(
                        Reason.ExporterInOtherNamespace,
                        "An earlier operator's exporters still run. Remove that operator, then run: kubectl delete daemonset -n %s %s"
                                .formatted(
                                        found.getMetadata().getNamespace(),
                                        found.getMetadata().getName()))));
    }

    /** A DaemonSet's status does not say why its pods are rejected, and its Events may be stale. A dry run does. */
    private void tryPodOf(DaemonSet daemonSet) {
        var template = daemonSet.getSpec().getTemplate();
        Pod pod = new PodBuilder()
                .withNewMetadataLike(template.getMetadata())
                .withNamespace(renderContext.namespace())
                .withName(daemonSet.getMetadata().getName())
                .endMetadata()
                .withSpec(template.getSpec())
                .build();
        try {
            client.resource(pod).dryRun().create();
        } catch (KubernetesClientException e) {
            if (Set.of(HTTP_BAD_REQUEST, HTTP_FORBIDDEN, HTTP_INVALID).contains(e.getCode())) {
                problems.add(ExporterPods.rejected(
                        renderContext.namespace(), daemonSet.getMetadata().getName(), messageOf(e)));
            }
        }
    }

    private static Stream<DaemonSet> exportersAmong(List<DaemonSet> all) {
        return all.stream()
                .filter(each -> each.getMetadata().getName().startsWith(ResolvedNodeGroup.DAEMON_SET_PREFIX)
                        && each.getSpec()
                                .getTemplate()
                                .getMetadata()
                                .getLabels()
                                .entrySet()
                                .containsAll(ExporterDaemonSet.LABELS.entrySet()));
    }

    private void attempt(String what, Runnable action) {
        attempt(what, Reason.InternalError, action);
    }

    private boolean attemptGroup(ResolvedNodeGroup group, Runnable action) {
        return attempt(
                "apply node group \"%s\"".formatted(group.name()), Reason.ValidationErrorUnderNodeGroups, action);
    }

    /** A conflict or a lost connection passes, so it is left to the retry and not shown in status. */
    private boolean attempt(String what, Reason ifInvalid, Runnable action) {
        try {
            action.run();
            return true;
        } catch (KubernetesClientException e) {
            if (e.getStatus() == null || e.getCode() == HTTP_CONFLICT) {
                throw e;
            }
            Reason reason = e.getCode() == HTTP_INVALID ? ifInvalid : Reason.InternalError;
            problems.add(new DegradedCause(reason, "Cannot %s: %s".formatted(what, messageOf(e))));
            return false;
        }
    }

    private static String messageOf(KubernetesClientException e) {
        return e.getStatus() == null
                ? String.valueOf(e.getMessage())
                : e.getStatus().getMessage();
    }

    private static String describe(HasMetadata object) {
        return object.getKind() + " " + object.getMetadata().getName();
    }
}
