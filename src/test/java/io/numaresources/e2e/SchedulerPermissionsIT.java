package io.numaresources.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.PodResourceClaim;
import io.fabric8.kubernetes.api.model.PodSchedulingGate;
import io.fabric8.kubernetes.api.model.ResourceClaim;
import io.numaresources.k8s.KubernetesVersion;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The scheduler's permissions suffice for pods with claims, and status names any that it lacks. */
class SchedulerPermissionsIT {
    private static final Lab LAB = Lab.get();
    private static final SchedulerUser USER = new SchedulerUser(LAB);
    private static final String VERSION = Lab.variable("KUBERNETES_VERSION");
    private static final int MINOR = KubernetesVersion.minorOf(VERSION);
    private static final String NODE = "dra";
    private static final String DEVICE_CLASS = """
            apiVersion: resource.k8s.io/v1
            kind: DeviceClass
            metadata: {name: gpu.example.com}
            spec: {selectors: [{cel: {expression: 'device.driver == "gpu.example.com"'}}]}
            """;

    @RegisterExtension
    final Workloads pods = new Workloads();

    @BeforeEach
    void install() {
        Stack.install(LAB);
    }

    @AfterEach
    void resume() {
        USER.setPaused(false);
    }

    @Test
    void aPodWithAClaimRunsAndStatusNamesAPermissionThatItsBindLacks() {
        LAB.addNode(NODE, "--dra-devices", "gpu.example.com=2");
        try {
            LAB.apply(DEVICE_CLASS);
            createWithClaim("first");
            pods.awaitPhase("first", "Running");
            assertThat(LAB.state().resolve(NODE + "/dra-gpu.example.com.log"))
                    .content()
                    .contains("prepared " + pods.namespace() + "/first");

            String resource = MINOR < 36 ? "resourceclaims/status" : "resourceclaims/binding";
            withdraw(resource);
            createWithClaim("second");
            assertThat(USER.await("Degraded", "True", "BindForbidden").getMessage())
                    .contains("may not update " + resource + " in the API group resource.k8s.io", "not paused");
            assertThat(USER.condition("Available").getStatus()).isEqualTo("True");

            USER.setPaused(false);
            pods.awaitPhase("second", "Running");
            USER.await("Degraded", "False", "Degraded");
        } finally {
            LAB.removeNode(NODE);
            LAB.delete(DEVICE_CLASS);
            LAB.kubectl("delete", "resourceslices", "--field-selector=spec.nodeName=" + NODE);
        }
    }

    @Test
    void aSchedulerThatMayNotBindIsUnavailableAndAForgedErrorAddsNothing() {
        pods.create(
                "forged",
                "100m burstable",
                spec -> spec.setSchedulingGates(List.of(new PodSchedulingGate("example.com/held"))));
        LAB.kubectl("patch", "pod", "forged", "-n", pods.namespace(), "--subresource=status", "-p", """
                status: {conditions: [{type: PodScheduled, status: "False", reason: SchedulerError, message:
                  'User "system:serviceaccount:numaresources:secondary-scheduler" cannot create resource "secrets" in API group ""'}]}
                """);
        withdraw("pods/binding");
        pods.create("plain", "100m burstable");

        assertThat(USER.await("Available", "False", "BindForbidden").getMessage())
                .contains("may not create pods/binding in the core API group.")
                .doesNotContain("secrets");

        USER.setPaused(false);
        pods.awaitAdmitted("plain");
        USER.awaitSettled();
    }

    @Test
    void aDefaultImageThatWatchesAForbiddenResourceGivesWayToTheReleaseBefore() {
        String repository = "localhost/next/kube-scheduler";
        String fallback = "%s:v1.%d.0".formatted(repository, MINOR - 1);
        // With these gates a scheduler watches DeviceTaintRules, as 1.37 does by default.
        StandIns.stock(
                LAB,
                repository + ":v" + VERSION,
                Command.run(List.of("sh", "-c", "command -v kube-scheduler"), "")
                        .orFail()
                        .strip(),
                "--feature-gates=DRADeviceTaints=true" + (MINOR < 35 ? "" : ",DRADeviceTaintRules=true"));
        StandIns.stock(LAB, fallback, Lab.variable("TOOLS") + "/kubernetes-1.33/bin/kube-scheduler", "");
        try {
            USER.setSingle("rolloutDeadline: 15s, defaultImageRepository: " + repository);

            assertThat(USER.await("Degraded", "True", "DefaultImageFailed").getMessage())
                    .contains(
                            fallback,
                            "may not list devicetaintrules in the API group resource.k8s.io",
                            "Upgrade the operator");
            LAB.await(
                    "the fallback to be rolled out",
                    () -> USER.status().lastGoodRevision().image().requested().equals(fallback));
            USER.awaitEvents("RolledBack", "DefaultImageFailed", "RolledOut");
            PodTraffic.assertBinds(LAB);
        } finally {
            USER.setSpec("");
        }
        assertThat(USER.awaitSettled().fallback()).isNull();
    }

    private void createWithClaim(String name) {
        LAB.apply("""
                apiVersion: resource.k8s.io/v1
                kind: ResourceClaim
                metadata: {name: %s, namespace: %s}
                spec: {devices: {requests: [{name: gpu, exactly: {deviceClassName: gpu.example.com}}]}}
                """.formatted(name, pods.namespace()));
        pods.create(name, "2", spec -> {
            spec.setResourceClaims(List.of(new PodResourceClaim("gpu", name, null)));
            spec.getContainers().getFirst().getResources().setClaims(List.of(new ResourceClaim("gpu", null)));
        });
    }

    /** Takes a resource out of the scheduler's role, which the operator repairs once it is no longer paused. */
    private static void withdraw(String resource) {
        USER.setPaused(true);
        USER.await("Progressing", "False", "Paused");
        LAB.client().rbac().clusterRoles().withName("topology-aware-scheduler").edit(role -> {
            role.getRules().forEach(rule -> rule.getResources().remove(resource));
            role.getRules().removeIf(rule -> rule.getResources().isEmpty());
            return role;
        });
    }
}
