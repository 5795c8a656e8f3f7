package io.numaresources.render.scheduler;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ServiceAccount;
import io.fabric8.kubernetes.api.model.ServiceAccountBuilder;
import io.fabric8.kubernetes.api.model.rbac.ClusterRoleBindingBuilder;
import io.fabric8.kubernetes.api.model.rbac.ClusterRoleBuilder;
import io.fabric8.kubernetes.api.model.rbac.PolicyRule;
import io.fabric8.kubernetes.api.model.rbac.PolicyRuleBuilder;
import io.fabric8.kubernetes.api.model.rbac.RoleBindingBuilder;
import io.fabric8.kubernetes.api.model.rbac.RoleBuilder;
import io.fabric8.kubernetes.api.model.rbac.Subject;
import io.fabric8.kubernetes.api.model.rbac.SubjectBuilder;
import io.numaresources.compat.SchedulerReleases;
import io.numaresources.compat.SchedulerSettings;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The scheduler's ServiceAccount and RBAC, for kube-scheduler and the extender together. */
public final class SchedulerPermissions {
    private static final String DRA = "resource.k8s.io";
    private static final String LEASES = "coordination.k8s.io";

    private SchedulerPermissions() {}

    /** The most that any revision is granted, which the operator must hold itself. */
    public static List<PolicyRule> all() {
        return clusterRules(SchedulerReleases.allApis(), SchedulerReleases.allPermissions());
    }

    static List<PolicyRule> clusterRules(List<String> apis, List<PolicyRule> further) {
        Map<String, List<String>> read = new TreeMap<>();
        for (String api : apis) {
            List<String> parts = List.of(api.split("/", -1));
            read.computeIfAbsent(parts.size() == 3 ? parts.getFirst() : "", _ -> new ArrayList<>())
                    .add(parts.getLast());
        }
        List<PolicyRule> rules = new ArrayList<>();
        read.forEach((group, resources) -> rules.add(rule(group, resources, "get", "list", "watch")));
        rules.add(rule("scheduling.x-k8s.io", List.of("podgroups"), "list", "watch"));
        rules.add(rule("", List.of("bindings", "pods/binding"), "create"));
        rules.add(rule("", List.of("pods/status"), "patch", "update"));
        rules.add(rule("", List.of("pods"), "delete"));
        rules.add(rule("", List.of("persistentvolumeclaims", "persistentvolumes"), "patch", "update"));
        rules.add(rule("", List.of("events"), "create", "patch", "update"));
        rules.add(rule("events.k8s.io", List.of("events"), "create", "patch", "update"));
        rules.add(rule("authentication.k8s.io", List.of("tokenreviews"), "create"));
        rules.add(rule("authorization.k8s.io", List.of("subjectaccessreviews"), "create"));
        if (read.containsKey(DRA)) {
            rules.add(rule(DRA, List.of("resourceclaims", "resourceclaims/status"), "patch", "update"));
            // From 1.36 the server asks for this when a claim is allocated, whatever the scheduler's release.
            rules.add(rule(DRA, List.of("resourceclaims/binding"), "patch", "update"));
            rules.add(rule("", List.of("pods/finalizers"), "update"));
        }
        rules.addAll(further);

        return rules;
    }

    static List<PolicyRule> namespaceRules() {
        return List.of(
                rule("apps", List.of("daemonsets"), "get", "list", "watch"),
                rule(LEASES, List.of("leases"), "get", "list", "watch", "create"),
                rule(LEASES, List.of("leases"), "update")
                        .edit()
                        .withResourceNames(SchedulerNames.LEASE, SchedulerSettings.TRIAL_NAME)
                        .build());
    }

    /** The account with the permissions of all these revisions, since old and new run side by side. */
    static List<HasMetadata> objects(SchedulerRenderContext renderContext, List<Revision> revisions) {
        List<PolicyRule> rules = revisions.stream()
                .flatMap(revision -> revision.content().rules().stream())
                .distinct()
                .toList();
        ServiceAccount account = new ServiceAccountBuilder()
                .withMetadata(renderContext.metadata(SchedulerNames.SCHEDULER))
                .build();
        Subject subject = new SubjectBuilder()
                .withKind("ServiceAccount")
                .withNamespace(renderContext.namespace())
                .withName(SchedulerNames.SCHEDULER)
                .build();
        ObjectMeta clusterWide = renderContext
                .metadata(SchedulerNames.CLUSTER_ROLE)
                .edit()
                .withNamespace(null)
                .build();
        return List.of(
                account,
                new ClusterRoleBuilder()
                        .withMetadata(clusterWide)
                        .withRules(rules)
                        .build(),
                new ClusterRoleBindingBuilder()
                        .withMetadata(clusterWide)
                        .withNewRoleRef("rbac.authorization.k8s.io", "ClusterRole", SchedulerNames.CLUSTER_ROLE)
                        .withSubjects(subject)
                        .build(),
                new RoleBuilder()
                        .withMetadata(renderContext.metadata(SchedulerNames.ROLE))
                        .withRules(namespaceRules())
                        .build(),
                new RoleBindingBuilder()
                        .withMetadata(renderContext.metadata(SchedulerNames.ROLE))
                        .withNewRoleRef("rbac.authorization.k8s.io", "Role", SchedulerNames.ROLE)
                        .withSubjects(subject)
                        .build());
    }

    private static PolicyRule rule(String group, List<String> resources, String... verbs) {
        return new PolicyRuleBuilder()
                .withApiGroups(group)
                .withResources(resources)
                .withVerbs(verbs)
                .build();
    }
}
