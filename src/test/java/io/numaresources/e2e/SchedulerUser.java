package io.numaresources.e2e;

import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.numaresources.api.NUMAResourcesScheduler;
import io.numaresources.api.Names;
import io.numaresources.api.SchedulerStatus;
import io.numaresources.health.Conditions;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** What a user does to the NUMAResourcesScheduler, and sees of it. */
final class SchedulerUser {
    static final String NAME = NUMAResourcesScheduler.NAME;

    private final Lab lab;
    private long specVersion;

    SchedulerUser(Lab lab) {
        this.lab = lab;
    }

    /** Replaces the whole spec, given as the inside of a YAML flow mapping. */
    void setSpec(String fields) {
        specVersion = Long.parseLong(lab.kubectl(
                "patch",
                "numaressched",
                NAME,
                "--type=json",
                "--output=jsonpath={.metadata.resourceVersion}",
                "-p",
                "[{op: add, path: /spec, value: {%s}}]".formatted(fields)));
    }

    /** One replica keeps the tests quick. */
    void setSingle(String fields) {
        setSpec("replicas: 1, " + fields);
    }

    /** In one request, as kubectl can take longer to start than a stage of the gate lasts. */
    void setPaused(boolean paused) {
        handle().patch(
                        PatchContext.of(PatchType.JSON_MERGE),
                        "{\"metadata\": {\"annotations\": {\"%s\": %s}}}"
                                .formatted(Names.PAUSE_ANNOTATION, paused ? "\"enabled\"" : "null"));
    }

    SchedulerStatus status() {
        return handle().get().getStatus();
    }

    Condition await(String type, String status, String reason) {
        return lab.awaitCondition(NUMAResourcesScheduler.class, type, status, reason);
    }

    Condition condition(String type) {
        return lab.condition(NUMAResourcesScheduler.class, type).orElseThrow();
    }

    /** Until the present spec is what runs, with nothing wrong and nothing under way. */
    SchedulerStatus awaitSettled() {
        return lab.awaitValue(
                        "the scheduler to settle",
                        () -> handle().get(),
                        resource -> resource.getStatus() != null
                                && resource.getMetadata()
                                        .getGeneration()
                                        .equals(resource.getStatus().observedGeneration())
                                && resource.getStatus().rollout() == null
                                && is(resource, "Available")
                                && !is(resource, "Progressing")
                                && !is(resource, "Degraded"))
                .getStatus();
    }

    private Resource<NUMAResourcesScheduler> handle() {
        return lab.client().resources(NUMAResourcesScheduler.class).withName(NAME);
    }

    private static boolean is(NUMAResourcesScheduler resource, String type) {
        return Conditions.find(resource.getStatus().conditions(), type)
                .filter(Conditions::isTrue)
                .isPresent();
    }

    List<Pod> pods() {
        return Schedulers.pods(lab).stream()
                .filter(pod -> !pod.isMarkedForDeletion())
                .toList();
    }

    /** Changes if a scheduler pod is replaced or one of its containers restarts. */
    List<String> containers() {
        return pods().stream()
                .flatMap(pod -> pod.getStatus().getContainerStatuses().stream())
                .map(ContainerStatus::getContainerID)
                .toList();
    }

    Deployment deployment() {
        return lab.client()
                .apps()
                .deployments()
                .inNamespace(Stack.NAMESPACE)
                .withName("secondary-scheduler")
                .get();
    }

    String shownConfiguration() {
        return lab.client()
                .configMaps()
                .inNamespace(Stack.NAMESPACE)
                .withName("topo-aware-scheduler-config")
                .get()
                .getData()
                .get("config.yaml");
    }

    /** Waits for Events with these reasons, in this order, since the spec was set. Each follows its status. */
    void awaitEvents(String... reasons) {
        Pattern wanted = Pattern.compile("\\b" + String.join("\\b.*\\b", reasons) + "\\b");
        lab.await(
                "the Events " + List.of(reasons), () -> wanted.matcher(events()).find());
    }

    private String events() {
        return lab
                .client()
                .v1()
                .events()
                .inNamespace("default")
                .withField("involvedObject.name", NAME)
                .list()
                .getItems()
                .stream()
                .filter(event -> version(event) > specVersion)
                .sorted(Comparator.comparingLong(SchedulerUser::version))
                .map(Event::getReason)
                .collect(Collectors.joining(" "));
    }

    private static long version(Event event) {
        return Long.parseLong(event.getMetadata().getResourceVersion());
    }

    void awaitNoProbeLeft() {
        lab.await(
                "the probe and the trial to be cleaned up",
                () -> lab.kubectl(
                                "get",
                                "jobs,pods,configmaps,leases",
                                "-n",
                                Stack.NAMESPACE,
                                "-l",
                                "app in (secondary-scheduler-probe,secondary-scheduler-trial)",
                                "-o",
                                "name")
                        .isBlank());
    }
}
