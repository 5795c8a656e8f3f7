package io.numaresources.render.scheduler;

import io.fabric8.kubernetes.api.model.GenericKubernetesResourceBuilder;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.utils.Serialization;
import io.numaresources.api.Names;
import io.numaresources.api.Platform;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The MutatingAdmissionPolicy, and its binding, that give the pods of labelled namespaces our scheduler's name. */
public final class SchedulerNamePolicy {
    public static final String NAME = "numaresources-scheduler-name";
    public static final List<String> KINDS = List.of("MutatingAdmissionPolicy", "MutatingAdmissionPolicyBinding");

    private static final String GROUP = "admissionregistration.k8s.io/";

    private SchedulerNamePolicy() {}

    public static boolean includes(HasMetadata object) {
        return KINDS.contains(object.getKind());
    }

    /** Empty if the server has no such policies. */
    public static Optional<String> apiVersion(Platform platform) {
        return platform.versionOf("mutatingadmissionpolicies", GROUP + "v1", GROUP + "v1beta1");
    }

    /** The name has passed the check for a qualified name, so it holds nothing that YAML or CEL would read as syntax. */
    public static List<HasMetadata> objects(SchedulerRenderContext renderContext, String schedulerName) {
        String namespace = renderContext.namespace();
        return apiVersion(renderContext.platform())
                .map(version -> List.of(
                        object(version, KINDS.getFirst(), policy(namespace, schedulerName)),
                        object(version, KINDS.getLast(), binding(namespace))))
                .orElse(List.of());
    }

    /**
     * A network plugin's pods must not wait for us, as an exporter needs the network. The server's defaults are written
     * out, or the live object would never match.
     */
    private static String policy(String namespace, String schedulerName) {
        return """
            failurePolicy: Ignore
            reinvocationPolicy: Never
            paramKind: {apiVersion: v1, kind: Pod}
            matchConstraints:
              matchPolicy: Equivalent
              resourceRules:
                - {apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods], scope: "*"}
              namespaceSelector:
                matchLabels: {%1$s: enabled}
                matchExpressions:
                  - {key: kubernetes.io/metadata.name, operator: NotIn, values: [kube-system, "%2$s"]}
              objectSelector:
                matchExpressions:
                  - {key: %1$s, operator: NotIn, values: [disabled]}
            matchConditions:
              - name: names-no-scheduler
                expression: object.spec.?schedulerName.orValue('') in ['', 'default-scheduler']
              - name: names-no-node
                expression: object.spec.?nodeName.orValue('') == ''
              - name: is-no-node-agent
                expression: >-
                  !object.spec.?hostNetwork.orValue(false)
                  || !object.metadata.?ownerReferences.orValue([]).exists(owner, owner.kind == 'DaemonSet')
            mutations:
              - patchType: JSONPatch
                jsonPatch:
                  expression: >-
                    [JSONPatch{op: 'add', path: '/spec/schedulerName', value: '%3$s'}]
            """.formatted(Names.SCHEDULER_LABEL, namespace, schedulerName);
    }

    /**
     * The scheduler's pods are the policy's parameters. Without one it is skipped, even where no operator is left to
     * delete it.
     */
    private static String binding(String namespace) {
        return """
            policyName: %s
            paramRef:
              namespace: "%s"
              selector: {matchLabels: {%s: %s}}
              parameterNotFoundAction: Allow
            """.formatted(NAME, namespace, SchedulerNames.APP, SchedulerNames.SCHEDULER);
    }

    private static HasMetadata object(String apiVersion, String kind, String spec) {
        return new GenericKubernetesResourceBuilder()
                .withApiVersion(apiVersion)
                .withKind(kind)
                .withNewMetadata()
                .withName(NAME)
                .endMetadata()
                .addToAdditionalProperties("spec", Serialization.unmarshal(spec, Map.class))
                .build();
    }
}
