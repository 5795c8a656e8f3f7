package io.numaresources.rollout;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.NodeBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.api.model.coordination.v1.LeaseBuilder;
import io.numaresources.api.NUMAResourcesScheduler;
import io.numaresources.api.ObjectName;
import io.numaresources.api.Platform;
import io.numaresources.api.SchedulerStatus;
import io.numaresources.compat.OfflinePlatform;
import io.numaresources.compat.SchedulerSettings;
import io.numaresources.compat.SchedulerSpecs;
import io.numaresources.health.Conditions;
import io.numaresources.health.FirstSeenTimes;
import io.numaresources.k8s.NodeSummary;
import io.numaresources.k8s.PodStatuses;
import io.numaresources.k8s.Timestamps;
import io.numaresources.render.scheduler.SchedulerNames;
import io.numaresources.render.scheduler.SchedulerRenderContext;
import io.numaresources.rollout.checks.SchedulerLeaderStatus;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** A cluster in memory, a second at a time: just enough of its controllers to drive the planner. */
final class World {
    static final String STOCK = "registry.k8s.io/kube-scheduler:v1.34.3";

    final FakeKubelet kubelet = new FakeKubelet();
    final List<HasMetadata> objects = new ArrayList<>();
    final List<Pod> pods = new ArrayList<>();
    final List<Pod> unboundPods = new ArrayList<>();
    final List<Node> nodes = new ArrayList<>(List.of(node("node-0"), node("node-1")));
    final List<String> steps = new ArrayList<>();
    FirstSeenTimes firstSeen = FirstSeenTimes.NONE;
    NUMAResourcesScheduler resource = SchedulerSpecs.resource("");
    Platform platform = OfflinePlatform.of("v1.34.3", false);
    String operatorImage = "operator:1";
    ObjectName rival;
    boolean jobsGetPods = true;
    Instant now = Instant.parse("2030-01-01T00:00:00Z");

    private int serial;

    World() {
        image(STOCK, "1.34.3");
    }

    static Node node(String name) {
        return new NodeBuilder()
                .withNewMetadata()
                .withName(name)
                .addToLabels("kubernetes.io/os", "linux")
                .endMetadata()
                .withNewSpec()
                .endSpec()
                .build();
    }

    FakeImage image(String name, String version) {
        return kubelet.images.compute(name, (_, _) -> new FakeImage(name, version));
    }

    /** The server's binary becomes this version, and offers what the emulated minor does. */
    World emulate(String gitVersion, int minor) {
        Platform emulated = OfflinePlatform.of("v1.%d.0".formatted(minor), false);
        platform = new Platform(gitVersion, minor, emulated.apis(), emulated.apiServerPorts(), false, null);
        return this;
    }

    World spec(String fields) {
        resource.setSpec(SchedulerSpecs.resource(fields).getSpec());
        resource.getMetadata().setGeneration(resource.getMetadata().getGeneration() + 1);
        return this;
    }

    World annotate(String key, String value) {
        resource.getMetadata().getAnnotations().put(key, value);
        return this;
    }

    World run(int seconds) {
        for (int second = 0; second < seconds; second++) {
            pass(Integer.MAX_VALUE, true);
            tick();
        }
        return this;
    }

    /** Long enough for any rollout that meets no deadline. */
    World settle() {
        return run(25);
    }

    RolloutPlan plan() {
        firstSeen = SchedulerLeaderStatus.firstSeen(firstSeen, all(Lease.class), pods, now);
        return RolloutPlanner.plan(new ObservedState(
                resource,
                new SchedulerRenderContext("numa", operatorImage, platform),
                now,
                deployment(),
                pods,
                unboundPods,
                all(Job.class),
                all(ConfigMap.class),
                all(Lease.class),
                firstSeen,
                nodes.stream().map(NodeSummary::of).toList(),
                rival,
                kubelet));
    }

    /** One pass of an operator that may die after some writes, or before it writes status. */
    void pass(int writes, boolean writesStatus) {
        RolloutPlan plan = plan();
        plan.objects().stream().limit(writes).forEach(this::apply);
        plan.obsolete().stream()
                .limit(Math.max(0, writes - plan.objects().size()))
                .forEach(gone -> objects.removeIf(object -> same(object, gone)));
        if (writesStatus) {
            ObjectNode status = SchedulerSpecs.YAML.convertValue(plan.status(), ObjectNode.class);
            List<Condition> previous =
                    resource.getStatus() == null ? null : resource.getStatus().conditions();
            status.putPOJO(
                    "conditions",
                    Conditions.carryOver(
                            previous,
                            plan.status().conditions(),
                            resource.getMetadata().getGeneration(),
                            now));
            resource.setStatus(SchedulerSpecs.YAML.convertValue(status, SchedulerStatus.class));
            plan.steps().forEach(step -> steps.add(step.reason()));
        }
    }

    private void apply(HasMetadata object) {
        if ((object instanceof Job || object instanceof Lease)
                && objects.stream().anyMatch(other -> same(object, other))) {
            return;
        }
        objects.removeIf(other -> same(object, other));
        object.setMetadata(object.getMetadata()
                .edit()
                .withCreationTimestamp(now.toString())
                .addNewOwnerReference()
                .withKind(resource.getKind())
                .withUid(resource.getMetadata().getUid())
                .endOwnerReference()
                .build());
        objects.add(object);
    }

    void tick() {
        now = now.plusSeconds(1);
        List<String> jobs =
                all(Job.class).stream().map(job -> job.getMetadata().getName()).toList();
        pods.removeIf(pod -> jobOf(pod) != null && !jobs.contains(jobOf(pod)));
        all(Job.class).stream()
                .filter(job -> jobsGetPods
                        && job.getStatus() == null
                        && pods.stream()
                                .noneMatch(pod -> job.getMetadata().getName().equals(jobOf(pod))))
                .forEach(job -> start(job.getSpec().getTemplate()));
        stepDeployment();
        pods.forEach(pod -> kubelet.sync(pod, configOf(pod), now));
        elect(SchedulerNames.LEASE, schedulerPods());
        elect(
                SchedulerSettings.TRIAL_NAME,
                pods.stream()
                        .filter(pod -> jobOf(pod) != null && jobOf(pod).startsWith(SchedulerNames.TRIAL))
                        .toList());
    }

    private void stepDeployment() {
        Deployment deployment = deployment();
        if (deployment == null) {
            pods.removeAll(schedulerPods());
            return;
        }
        PodTemplateSpec template = deployment.getSpec().getTemplate();
        int replicas = deployment.getSpec().getReplicas();
        List<Pod> fresh = schedulerPods().stream()
                .filter(pod -> pod.getMetadata()
                        .getLabels()
                        .equals(template.getMetadata().getLabels()))
                .toList();
        List<Pod> old = schedulerPods().stream()
                .filter(pod -> !fresh.contains(pod))
                .sorted(Comparator.comparing(PodStatuses::isReady))
                .toList();
        boolean recreate = deployment.getSpec().getStrategy().getType().equals("Recreate");
        Instant oldEnough = now.minusSeconds(2);
        long ready = schedulerPods().stream()
                .filter(pod ->
                        PodStatuses.isReady(pod) && Timestamps.created(pod).isBefore(oldEnough))
                .count();
        if (!old.isEmpty() && (recreate || ready > replicas || !PodStatuses.isReady(old.getFirst()))) {
            pods.remove(old.getFirst());
        } else if (fresh.size() > replicas) {
            pods.remove(fresh.getLast());
        } else if (fresh.size() < replicas && schedulerPods().size() <= replicas) {
            start(template);
        }
    }

    void start(PodTemplateSpec template) {
        pods.add(new PodBuilder()
                .withMetadata(template.getMetadata()
                        .edit()
                        .withName("pod-" + serial++)
                        .withCreationTimestamp(now.toString())
                        .build())
                .withSpec(template.getSpec().edit().build())
                .build());
    }

    private void elect(String name, List<Pod> candidates) {
        all(Lease.class).stream()
                .filter(lease -> lease.getMetadata().getName().equals(name))
                .forEach(lease -> candidates.stream()
                        .filter(kubelet::canLead)
                        .findFirst()
                        .ifPresent(leader -> lease.setSpec(new LeaseBuilder()
                                .withNewSpec()
                                .withHolderIdentity(leader.getMetadata().getName() + "_id")
                                .withLeaseDurationSeconds(15)
                                .withRenewTime(now.atZone(ZoneOffset.UTC))
                                .endSpec()
                                .buildSpec())));
    }

    private String configOf(Pod pod) {
        if (pod.getSpec().getVolumes().isEmpty()) {
            return "";
        }
        String name = pod.getSpec().getVolumes().getFirst().getConfigMap().getName();
        return all(ConfigMap.class).stream()
                .filter(map -> map.getMetadata().getName().equals(name))
                .map(map -> map.getData().get("config.yaml"))
                .findFirst()
                .orElse(null);
    }

    List<Pod> schedulerPods() {
        return pods.stream().filter(pod -> jobOf(pod) == null).toList();
    }

    List<String> podNames() {
        return schedulerPods().stream().map(pod -> pod.getMetadata().getName()).toList();
    }

    Deployment deployment() {
        return all(Deployment.class).stream().findFirst().orElse(null);
    }

    <T> List<T> all(Class<T> kind) {
        return objects.stream().filter(kind::isInstance).map(kind::cast).toList();
    }

    SchedulerStatus status() {
        return resource.getStatus();
    }

    /** Such as "False/NotAScheduler". */
    String condition(String type) {
        return Conditions.find(status().conditions(), type)
                .map(found -> found.getStatus() + "/" + found.getReason())
                .orElseThrow();
    }

    String message(String type) {
        return Conditions.find(status().conditions(), type).orElseThrow().getMessage();
    }

    private static String jobOf(Pod pod) {
        return pod.getMetadata().getLabels().get(SchedulerNames.JOB_LABEL);
    }

    private static boolean same(HasMetadata one, HasMetadata other) {
        return one.getKind().equals(other.getKind())
                && one.getMetadata().getName().equals(other.getMetadata().getName());
    }
}
