package io.numaresources.render.scheduler;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.DeploymentBuilder;
import io.fabric8.kubernetes.api.model.apps.DeploymentStrategy;
import io.fabric8.kubernetes.api.model.apps.DeploymentStrategyBuilder;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudgetBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The lasting objects of a scheduler, each list in the order in which to apply it. */
public final class SchedulerObjects {
    /** A new pod must stay ready this long before an old one is stopped for it. */
    private static final int MIN_READY_SECONDS = 3;

    private static final Map<String, String> SELECTOR = Map.of(SchedulerNames.APP, SchedulerNames.SCHEDULER);

    private SchedulerObjects() {}

    /** What must exist before a pod of any of these revisions starts. */
    public static List<HasMetadata> support(SchedulerRenderContext renderContext, List<Revision> revisions) {
        List<HasMetadata> objects = new ArrayList<>(SchedulerPermissions.objects(renderContext, revisions));
        objects.addAll(SchedulerNetwork.policies(renderContext));
        // The scheduler would make it too, but without an owner it would outlive the resource.
        objects.add(renderContext.lease(SchedulerNames.LEASE, SchedulerNames.SCHEDULER));
        return objects;
    }

    /** What a revision's pods mount. It cannot change, so an old pod that restarts reads what it always read. */
    public static ConfigMap stored(SchedulerRenderContext renderContext, Revision revision) {
        return renderContext
                .configMap(
                        Revision.configMapName(revision.name()),
                        SchedulerNames.SCHEDULER,
                        revision.content().config())
                .edit()
                .addToData(Revision.KEY, revision.text())
                .withImmutable(true)
                .build();
    }

    /**
     * The Deployment and what goes with it.
     *
     * @param fallback the revision to return to; the running one if there is no other
     */
    public static List<HasMetadata> running(
            SchedulerRenderContext renderContext, Revision revision, Revision fallback, int replicas) {
        boolean inherited = revision.inherited() || fallback.inherited();
        List<HasMetadata> objects = new ArrayList<>();
        objects.add(deployment(renderContext, revision, fallback, replicas, inherited));
        if (!inherited) {
            // For people to read. Only inherited pods mount it, so it stays as it is while they may return.
            objects.add(renderContext.configMap(
                    SchedulerNames.CONFIG,
                    SchedulerNames.SCHEDULER,
                    revision.content().config()));
        }
        if (replicas > 1) {
            objects.add(disruptionBudget(renderContext));
        }
        return objects;
    }

    private static Deployment deployment(
            SchedulerRenderContext renderContext,
            Revision revision,
            Revision fallback,
            int replicas,
            boolean inherited) {
        String texts = Stream.of(revision.text(), fallback.text()).distinct().collect(Collectors.joining("\n"));
        return new DeploymentBuilder()
                .withMetadata(renderContext
                        .metadata(SchedulerNames.SCHEDULER)
                        .edit()
                        .addToAnnotations(Revision.ANNOTATION, texts)
                        .build())
                .withNewSpec()
                .withReplicas(replicas)
                .withRevisionHistoryLimit(2)
                .withMinReadySeconds(MIN_READY_SECONDS)
                .withSelector(new LabelSelector(List.of(), SELECTOR))
                .withStrategy(inherited ? recreate() : surgeFirst())
                .withTemplate(revision.template())
                .endSpec()
                .build();
    }

    /** An inherited pod may schedule without the lease, so it must be gone before ours starts. */
    private static DeploymentStrategy recreate() {
        return new DeploymentStrategyBuilder().withType("Recreate").build();
    }

    private static DeploymentStrategy surgeFirst() {
        return new DeploymentStrategyBuilder()
                .withType("RollingUpdate")
                .withNewRollingUpdate()
                .withMaxSurge(new IntOrString(1))
                .withMaxUnavailable(new IntOrString(0))
                .endRollingUpdate()
                .build();
    }

    public static PodDisruptionBudget disruptionBudget(SchedulerRenderContext renderContext) {
        return new PodDisruptionBudgetBuilder()
                .withMetadata(renderContext.metadata(SchedulerNames.SCHEDULER))
                .withNewSpec()
                .withMinAvailable(new IntOrString(1))
                .withUnhealthyPodEvictionPolicy("AlwaysAllow")
                .withSelector(new LabelSelector(List.of(), SELECTOR))
                .endSpec()
                .build();
    }
}
