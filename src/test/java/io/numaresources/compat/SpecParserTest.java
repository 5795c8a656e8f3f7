package io.numaresources.compat;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Quantity;
import io.numaresources.api.NUMAResourcesScheduler;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SpecParserTest {
    @ParameterizedTest
    @CsvSource({
        "v1.34.3, v1.34.3",
        "v1.33.4-eks-e386d34, v1.33.4",
        "v1.31.2+k3s1, v1.31.2",
        "v1.30.5-gke.1014001, v1.30.5",
        "v1.35.0-rc.1, v1.35.0-rc.1"
    })
    void withNoImageTheSchedulerFollowsTheCluster(String server, String tag) {
        SchedulerSettings settings = SpecParser.parse(SchedulerSpecs.resource(""), OfflinePlatform.of(server, false))
                .accepted()
                .orElseThrow();

        assertThat(settings.image()).hasToString("registry.k8s.io/kube-scheduler:" + tag);
    }

    @Test
    void aMirrorReplacesOnlyTheRepository() {
        assertThat(accepted("defaultImageRepository: 'mirror.local:5000/k8s/scheduler'")
                        .image())
                .hasToString("mirror.local:5000/k8s/scheduler:v1.34.3");
    }

    @Test
    void aResourceWithNoSpecIsAnEmptyOne() {
        NUMAResourcesScheduler resource = SchedulerSpecs.resource("");
        resource.setSpec(null);

        assertThat(SpecParser.parse(resource, OfflinePlatform.of("v1.34.3", false)))
                .isEqualTo(SchedulerSpecs.parse("logLevel: '', schedulerName: ''"));
    }

    @ParameterizedTest
    @CsvSource({"0, 0", "0s, 0", "1500ms, 2", "1m2.4s, 62"})
    void theResyncPeriodIsRoundedToSeconds(String period, long seconds) {
        assertThat(accepted("cacheResyncPeriod: '" + period + "'").plugin().resyncSeconds())
                .isEqualTo(seconds);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            schedulerName: default-scheduler                            | spec.schedulerName
            schedulerName: numa-scheduler-trial                         | spec.schedulerName
            schedulerName: '$(HOME)'                                    | spec.schedulerName
            logLevel: debug                                             | Normal, Debug, Trace, TraceAll
            replicas: -1                                                | spec.replicas
            cacheResyncPeriod: '5'                                      | has a unit
            cacheResyncPeriod: 100ms                                    | turn the cache off
            imageSpec: 'quay.io/a b'                                    | spec.imageSpec
            imageSpec: 'quay.io/a@sha256:abc'                           | spec.imageSpec
            defaultImageRepository: 'mirror/scheduler:v1'               | no tag
            scoringStrategy: {resources: [{name: cpu}, {name: cpu}]}    | resources[1].name
            scoringStrategy: {resources: [null]}                        | resources[0].name
            scoringStrategy: {resources: [{name: a, weight: 1000001}]}  | resources[0].weight
            restartSafety: Always                                       | Prefer, Require
            probeDeadline: 0s                                           | from 1s to 24h
            resources: {requests: {cpu: 2}, limits: {cpu: 1}}           | spec.resources.requests.cpu
            extenderResources: {limits: {memory: lots}}                 | spec.extenderResources.limits.memory
            nodeSelector: {zone: 'a b'}                                 | spec.nodeSelector.zone
            tolerations: [{key: a, operator: Exists, value: b}]         | spec.tolerations[0].value
            tolerations: [{effect: NoSchedule}]                         | spec.tolerations[0].key
            imagePullSecrets: [{}]                                      | spec.imagePullSecrets
            """)
    void aBadValueIsNamed(String spec, String named) {
        assertThat(SchedulerSpecs.parse(spec).problems())
                .singleElement()
                .satisfies(problem -> assertThat(problem.message()).contains(named));
    }

    @Test
    void allProblemsAreReportedTogether() {
        assertThat(SchedulerSpecs.parse("logLevel: Loud, replicas: -2, rolloutDeadline: soon")
                        .problems())
                .hasSize(3);
    }

    @Test
    void theQosAnnotationMakesBothContainersGuaranteed() {
        NUMAResourcesScheduler resource = SchedulerSpecs.resource("");
        resource.getMetadata().setAnnotations(Map.of(NUMAResourcesScheduler.QOS_ANNOTATION, "guaranteed"));

        SchedulerSettings.Pods pods = SpecParser.parse(resource, OfflinePlatform.of("v1.34.3", false))
                .accepted()
                .orElseThrow()
                .pods();

        assertThat(pods.schedulerResources().getLimits())
                .isEqualTo(Map.of("cpu", new Quantity("600m"), "memory", new Quantity("1200Mi")));
        assertThat(List.of(pods.schedulerResources(), pods.extenderResources()))
                .allMatch(resources -> resources.getLimits().equals(resources.getRequests()));
    }

    private static SchedulerSettings accepted(String spec) {
        return SchedulerSpecs.parse(spec).accepted().orElseThrow();
    }
}
