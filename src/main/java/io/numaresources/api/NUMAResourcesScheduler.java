package io.numaresources.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Plural;
import io.fabric8.kubernetes.model.annotation.ShortNames;
import io.fabric8.kubernetes.model.annotation.Version;
import java.util.Map;

/** The singleton that asks for a NUMA-aware scheduler. */
@Group("nodetopology.openshift.io")
@Version("v1")
@Plural("numaresourcesschedulers")
@ShortNames("numaressched")
@AdditionalPrinterColumn(name = "Scheduler", jsonPath = ".status.schedulerName")
@AdditionalPrinterColumn(name = "Version", jsonPath = ".status.currentRevision.image.version")
@AdditionalPrinterColumn(name = "Available", jsonPath = ".status.conditions[?(@.type==\"Available\")].status")
@AdditionalPrinterColumn(name = "Degraded", jsonPath = ".status.conditions[?(@.type==\"Degraded\")].status")
@AdditionalPrinterColumn(name = "Verdict", jsonPath = ".status.conditions[?(@.type==\"Compatible\")].reason")
@AdditionalPrinterColumn(name = "Topology", jsonPath = ".status.conditions[?(@.type==\"TopologyReady\")].status")
@AdditionalPrinterColumn(name = "Rollout", jsonPath = ".status.rollout.stage")
@JsonClassDescription("Runs a scheduler that binds a pod only where the kubelet can align it with NUMA zones.")
@JsonIgnoreProperties(ignoreUnknown = true)
public class NUMAResourcesScheduler extends CustomResource<SchedulerSpec, SchedulerStatus> {
    public static final String NAME = "numaresourcesscheduler";
    public static final String QOS_ANNOTATION = "config.numa-operator.openshift.io/scheduler-qos-request";

    /** Any change of this annotation's value gives a failed rollout another try. */
    public static final String RETRY_ANNOTATION = Names.PREFIX + "retry";

    private static final long serialVersionUID = 1L;

    /** The annotation's value, or the empty string. */
    public String annotation(String key) {
        Map<String, String> annotations = getMetadata().getAnnotations();
        return annotations == null ? "" : requireNonNullElse(annotations.get(key), "");
    }

    public SchedulerSpec specOrEmpty() {
        return requireNonNullElse(getSpec(), SchedulerSpec.EMPTY);
    }
}
