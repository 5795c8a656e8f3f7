package io.numaresources.render.exporter;

import io.fabric8.kubernetes.api.model.GenericKubernetesResourceBuilder;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ServiceAccountBuilder;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.ValidatingAdmissionPolicyBindingBuilder;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.ValidatingAdmissionPolicyBuilder;
import io.fabric8.kubernetes.api.model.rbac.ClusterRoleBindingBuilder;
import io.fabric8.kubernetes.api.model.rbac.ClusterRoleBuilder;
import io.fabric8.kubernetes.api.model.rbac.PolicyRule;
import io.fabric8.kubernetes.api.model.rbac.PolicyRuleBuilder;
import io.numaresources.api.Platform;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The exporters' ServiceAccount, RBAC, admission policy and SecurityContextConstraints. */
public final class ExporterPermissions {
    public static final String ACCOUNT = "rte";
    public static final String POLICY = "numaresources-exporter-own-node";
    public static final String CONSTRAINTS = "resource-topology-exporter-v2";
    static final String SELINUX_TYPE = "container_device_plugin_t";

    private static final String TOPOLOGY_GROUP = "topology.node.k8s.io";
    private static final String TOPOLOGIES = "noderesourcetopologies";

    /** The server takes this from the pod to which the token is bound. */
    private static final String CALLERS_NODE = "authentication.kubernetes.io/node-name";

    private ExporterPermissions() {}

    /** The policy comes before the permissions that it limits. */
    public static List<HasMetadata> render(ExporterRenderContext renderContext) {
        List<HasMetadata> objects = new ArrayList<>();
        if (policyVersion(renderContext.platform()).isPresent()) {
            objects.add(ownNodePolicy(renderContext));
            objects.add(ownNodeBinding());
        }
        objects.add(new ServiceAccountBuilder()
                .withMetadata(renderContext.named(ACCOUNT))
                .build());
        objects.add(role());
        objects.add(roleBinding(renderContext));
        if (hasConstraints(renderContext)) {
            objects.add(constraints(renderContext));
        }
        return objects;
    }

    public static Optional<String> policyVersion(Platform platform) {
        return platform.versionOf("validatingadmissionpolicies", "admissionregistration.k8s.io/v1");
    }

    private static boolean hasConstraints(ExporterRenderContext renderContext) {
        return renderContext.platform().serves("security.openshift.io/v1", "securitycontextconstraints");
    }

    private static HasMetadata role() {
        return new ClusterRoleBuilder()
                .withNewMetadata()
                .withName(ACCOUNT)
                .endMetadata()
                .withRules(
                        rule(TOPOLOGY_GROUP, TOPOLOGIES, "get", "list", "watch", "create", "update"),
                        rule("", "nodes", "list", "watch"),
                        rule("", "nodes/configz", "get"),
                        rule("", "nodes/metrics", "get"),
                        rule("", "pods", "list", "watch"),
                        rule("authentication.k8s.io", "tokenreviews", "create"),
                        rule("authorization.k8s.io", "subjectaccessreviews", "create"))
                .build();
    }

    private static PolicyRule rule(String group, String resource, String... verbs) {
        return new PolicyRuleBuilder()
                .withApiGroups(group)
                .withResources(resource)
                .withVerbs(verbs)
                .build();
    }

    private static HasMetadata roleBinding(ExporterRenderContext renderContext) {
        return new ClusterRoleBindingBuilder()
                .withNewMetadata()
                .withName(ACCOUNT)
                .endMetadata()
                .withNewRoleRef("rbac.authorization.k8s.io", "ClusterRole", ACCOUNT)
                .addNewSubject(null, "ServiceAccount", ACCOUNT, renderContext.namespace())
                .build();
    }

    private static HasMetadata ownNodePolicy(ExporterRenderContext renderContext) {
        return new ValidatingAdmissionPolicyBuilder()
                .withNewMetadata()
                .withName(POLICY)
                .endMetadata()
                .withNewSpec()
                .withFailurePolicy("Fail")
                .withNewMatchConstraints()
                .addNewResourceRule()
                .withApiGroups(TOPOLOGY_GROUP)
                .withApiVersions("v1alpha1", "v1alpha2")
                .withResources(TOPOLOGIES)
                .withOperations("CREATE", "UPDATE")
                // The server's defaults are written out, or the live object would never match.
                .withScope("*")
                .endResourceRule()
                .withMatchPolicy("Equivalent")
                .withNewNamespaceSelector()
                .endNamespaceSelector()
                .withNewObjectSelector()
                .endObjectSelector()
                .endMatchConstraints()
                .addNewMatchCondition("request.userInfo.username == '%s'".formatted(user(renderContext)), "is-exporter")
                .addNewValidation()
                .withExpression(
                        "request.userInfo.?extra[?'%s'].orValue([]) == [object.metadata.name]".formatted(CALLERS_NODE))
                .withMessage("an exporter may write only the NodeResourceTopology of the node that it runs on")
                .withReason("Forbidden")
                .endValidation()
                .endSpec()
                .build();
    }

    private static HasMetadata ownNodeBinding() {
        return new ValidatingAdmissionPolicyBindingBuilder()
                .withNewMetadata()
                .withName(POLICY)
                .endMetadata()
                .withNewSpec()
                .withPolicyName(POLICY)
                .withValidationActions("Deny")
                .endSpec()
                .build();
    }

    private static HasMetadata constraints(ExporterRenderContext renderContext) {
        var constraints = new GenericKubernetesResourceBuilder()
                .withApiVersion("security.openshift.io/v1")
                .withKind("SecurityContextConstraints")
                .withNewMetadata()
                .withName(CONSTRAINTS)
                .endMetadata()
                .addToAdditionalProperties("users", List.of(user(renderContext)))
                .addToAdditionalProperties("allowHostDirVolumePlugin", true)
                .addToAdditionalProperties(
                        "volumes", List.of("configMap", "downwardAPI", "hostPath", "projected", "secret"))
                .addToAdditionalProperties("readOnlyRootFilesystem", true)
                .addToAdditionalProperties("requiredDropCapabilities", List.of("ALL"))
                .addToAdditionalProperties("seccompProfiles", List.of("runtime/default"))
                .addToAdditionalProperties(
                        "seLinuxContext",
                        Map.of("type", "MustRunAs", "seLinuxOptions", Map.of("type", SELINUX_TYPE, "level", "s0")));
        for (String strategy : List.of("runAsUser", "fsGroup", "supplementalGroups")) {
            constraints.addToAdditionalProperties(strategy, Map.of("type", "RunAsAny"));
        }
        // OpenShift's schema requires these even when they are false.
        for (String allowed : List.of(
                "HostIPC", "HostNetwork", "HostPID", "HostPorts", "PrivilegedContainer", "PrivilegeEscalation")) {
            constraints.addToAdditionalProperties("allow" + allowed, false);
        }
        return constraints.build();
    }

    private static String user(ExporterRenderContext renderContext) {
        return "system:serviceaccount:%s:%s".formatted(renderContext.namespace(), ACCOUNT);
    }
}
