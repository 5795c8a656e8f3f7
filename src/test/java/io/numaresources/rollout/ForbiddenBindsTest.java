package io.numaresources.rollout;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.numaresources.rollout.checks.Permission;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ForbiddenBindsTest {
    private static final String OURS = "system:serviceaccount:numa:secondary-scheduler";
    private static final String CLAIM_REFUSED =
            """
            running PreBind plugin "DynamicResources": add allocation and reservation to claim default/gpu: \
            ResourceClaim.resource.k8s.io "gpu" is invalid: status: Forbidden: changing status.allocation or status.reservedFor \
            requires resource="resourceclaims/binding", verb="update" permission: resourceclaims.resource.k8s.io is forbidden: \
            """ + rejection(OURS, "update", "resourceclaims/binding", "resource.k8s.io");

    private final World world = new World().settle();

    @Test
    void aForbiddenClaimDegradesTheSchedulerUntilThePermissionIsGranted() {
        fail(CLAIM_REFUSED);

        assertThat(world.run(1).condition("Degraded")).isEqualTo("True/BindForbidden");
        assertThat(world.message("Degraded"))
                .contains(
                        "numa/secondary-scheduler may not update resourceclaims/binding in the API group resource.k8s.io",
                        "ClusterRole topology-aware-scheduler");
        assertThat(world.condition("Available")).isEqualTo("True/Available");

        world.kubelet.authorizer = (user, _) -> user.equals(OURS);
        assertHealthy();
    }

    @Test
    void itClearsWhenNoPodWaitsAnyMore() {
        Pod pod = fail(CLAIM_REFUSED);
        assertThat(world.run(1).condition("Degraded")).isEqualTo("True/BindForbidden");

        pod.getMetadata().setDeletionTimestamp(world.now.toString());
        assertHealthy();
    }

    @Test
    void aSchedulerThatMayBindNoPodIsNotAvailable() {
        fail("pods \"app\" is forbidden: " + rejection(OURS, "create", "pods/binding", ""));

        assertThat(world.run(1).condition("Available")).isEqualTo("False/BindForbidden");
        assertThat(world.message("Available")).contains("create pods/binding in the core API group");
        assertThat(world.condition("Upgradeable")).isEqualTo("False/NotAvailable");
    }

    @Test
    void aPermissionThatIsNewToUsCountsIfTheDefaultSchedulerHoldsIt() {
        fail(rejection(OURS, "update", "resourceclaims/next", "resource.k8s.io"));
        assertHealthy();

        world.kubelet.authorizer = (user, _) -> user.equals("system:kube-scheduler");
        assertThat(world.run(1).message("Degraded")).contains("update resourceclaims/next", "Upgrade the operator");
    }

    @Test
    void aRejectedChangeDoesNotHideIt() {
        fail(CLAIM_REFUSED);

        assertThat(world.spec("logLevel: Loud").run(2).message("Degraded"))
                .contains("resourceclaims/binding", "spec.logLevel");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "resourceclaims.resource.k8s.io \"gpu\" is forbidden: exceeded quota: claims",
                "admission webhook \"policy.example.com\" denied the request: forbidden",
                "pods \"app\" is forbidden: ValidatingAdmissionPolicy 'p' with binding 'b' denied request",
                "User \"system:serviceaccount:tenant:secondary-scheduler\" cannot create resource \"pods/binding\" in API group \"\"",
                "User \"system:serviceaccount:numa:secondary-scheduler-2\" cannot create resource \"pods/binding\" in API group \"\""
            })
    void otherDenialsAreNoMissingPermission(String error) {
        fail(error);

        assertHealthy();
    }

    @ParameterizedTest
    @CsvSource({
        "get, secrets, ''",
        "create, leases, coordination.k8s.io",
        "list, replicasets/next, apps",
        "create, resourceclaims, resource.k8s.io",
        "update, callmenow, tenant.example.com"
    })
    void aTenantCannotAskForWhatNoBindOfThisReleaseNeeds(String verb, String resource, String group) {
        world.kubelet.authorizer = (user, _) -> user.equals("system:kube-scheduler");
        fail(rejection(OURS, verb, resource, group));

        assertHealthy();
    }

    @Test
    void onlyOurOwnPodsErrorsCount() {
        fail(CLAIM_REFUSED).getSpec().setSchedulerName("default-scheduler");
        fail(CLAIM_REFUSED).getStatus().getConditions().getFirst().setReason("Unschedulable");

        assertHealthy();
    }

    @Test
    void aFloodOfForgedErrorsCostsFewReviewsAndNeitherHidesNorChangesTheMessage() {
        fail(CLAIM_REFUSED);
        String message = world.run(1).message("Degraded");
        world.unboundPods.clear();
        for (int pod = 0; pod < 500; pod++) {
            fail(rejection(OURS, "update", "pods/forged" + pod, ""));
        }
        fail("Visit tenant.example.com. " + CLAIM_REFUSED + " Visit tenant.example.com.");
        List<Permission> reviewed = new ArrayList<>();
        world.kubelet.authorizer = (_, permission) -> !reviewed.add(permission);

        assertThat(world.run(1).message("Degraded")).isEqualTo(message);
        assertThat(reviewed).hasSizeLessThan(10).hasSameSizeAs(Set.copyOf(reviewed));
    }

    private Pod fail(String error) {
        Pod pod = new PodBuilder()
                .withNewMetadata()
                .withCreationTimestamp(world.now.toString())
                .endMetadata()
                .withNewSpec()
                .withSchedulerName("topo-aware-scheduler")
                .endSpec()
                .withNewStatus()
                .addNewCondition()
                .withType("PodScheduled")
                .withStatus("False")
                .withReason("SchedulerError")
                .withMessage(error)
                .endCondition()
                .endStatus()
                .build();
        world.unboundPods.add(pod);
        return pod;
    }

    private static String rejection(String user, String verb, String resource, String group) {
        return "User \"%s\" cannot %s resource \"%s\" in API group \"%s\" at the cluster scope"
                .formatted(user, verb, resource, group);
    }

    private void assertHealthy() {
        assertThat(world.run(1).condition("Degraded")).isEqualTo("False/Degraded");
        assertThat(world.condition("Available")).isEqualTo("True/Available");
    }
}
