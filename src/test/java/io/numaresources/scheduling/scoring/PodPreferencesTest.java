package io.numaresources.scheduling.scoring;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.numaresources.k8s.PodName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PodPreferencesTest {
    private static final String PREFERRED = "preferredDuringSchedulingIgnoredDuringExecution";
    private static final String REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution";
    private static final PodName OTHER = new PodName("shop", "other");

    private final PodPreferences preferences = new PodPreferences();

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "false | ",
                "true  | resourceClaims: [{name: gpu}]",
                "true  | affinity: {nodeAffinity: {" + PREFERRED + ": [{weight: 1}]}}",
                "false | affinity: {nodeAffinity: {" + REQUIRED + ": {}}}",
                "true  | affinity: {podAffinity: {" + PREFERRED + ": [{podAffinityTerm: {}}]}}",
                "true  | affinity: {podAntiAffinity: {" + PREFERRED + ": [{podAffinityTerm: {}}]}}",
                "true  | topologySpreadConstraints: [{whenUnsatisfiable: ScheduleAnyway}]",
                "false | topologySpreadConstraints: [{whenUnsatisfiable: DoNotSchedule}]"
            })
    void aPodsOwnPreferencesApplyAndItsRequirementsDoNot(boolean applies, String spec) {
        assertThat(preferences.mayApplyTo(pod(spec == null ? "" : spec))).isEqualTo(applies);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "true  | shop | labelSelector: {matchLabels: {app: web}}",
                "false | shop | labelSelector: {matchLabels: {app: db}}",
                "false | bank | labelSelector: {matchLabels: {app: web}}",
                "true  | bank | labelSelector: {matchLabels: {app: web}}, namespaces: [shop]",
                "true  | bank | labelSelector: {matchLabels: {app: web}}, namespaceSelector: {}",
                "true  | shop | labelSelector: {matchExpressions: [{key: app, operator: In, values: [db, web]}]}",
                "false | shop | labelSelector: {matchExpressions: [{key: app, operator: In, values: [db]}]}",
                "true  | shop | labelSelector: {matchExpressions: [{key: app, operator: NotIn, values: [db]}]}",
                "true  | shop | labelSelector: {}",
                "false | shop | topologyKey: zone"
            })
    void anotherPodsTermAppliesIfItMaySelectThePod(boolean applies, String namespace, String term) {
        preferences.put(
                new PodName(namespace, "other"),
                pod("affinity: {podAntiAffinity: {%s: [{podAffinityTerm: {%s}}]}}".formatted(PREFERRED, term)));

        assertThat(preferences.mayApplyTo(pod(""))).isEqualTo(applies);
    }

    @Test
    void requiredAffinityDrawsPodsUntilItsLastHolderIsGone() {
        Pod drawing =
                pod("affinity: {podAffinity: {%s: [{labelSelector: {matchLabels: {app: web}}}]}}".formatted(REQUIRED));
        var twin = new PodName("shop", "twin");
        preferences.put(OTHER, drawing);
        preferences.put(OTHER, drawing);
        preferences.put(twin, drawing);

        preferences.remove(twin);
        assertThat(preferences.mayApplyTo(pod(""))).isTrue();
        preferences.remove(OTHER);
        assertThat(preferences.mayApplyTo(pod(""))).isFalse();
    }

    private static Pod pod(String spec) {
        return new KubernetesSerialization()
                .unmarshal("metadata: {namespace: shop, labels: {app: web}}\nspec: {%s}".formatted(spec), Pod.class);
    }
}
