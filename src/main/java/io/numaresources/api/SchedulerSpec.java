package io.numaresources.api;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.kubernetes.api.model.LocalObjectReference;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.Toleration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The spec of {@link NUMAResourcesScheduler}. */
@JsonClassDescription("The scheduler to run. Every field is optional.")
@JsonIgnoreProperties(ignoreUnknown = true)
@JsonInclude(JsonInclude.Include.NON_NULL)
public record SchedulerSpec(
        @JsonPropertyDescription(
                "The scheduler's image, by tag or digest. It is probed before it is rolled out. Leave it out to run kube-scheduler at the cluster's own version.")
        @Nullable
        String imageSpec,

        @JsonPropertyDescription(
                "Where kube-scheduler comes from when imageSpec is left out, without a tag. Defaults to "
                        + Defaults.IMAGE_REPOSITORY + "; set it to a mirror on a disconnected cluster.")
        @Nullable
        String defaultImageRepository,

        @JsonPropertyDescription("What pods put in spec.schedulerName. Defaults to " + Defaults.SCHEDULER_NAME + ".")
        @Nullable
        String schedulerName,

        @Default(Defaults.LOG_LEVEL)
        @Pattern("^(|Normal|Debug|Trace|TraceAll)$")
        @JsonPropertyDescription("How much the scheduler logs.")
        @Nullable
        String logLevel,

        @Min(0)
        @Max(Integer.MAX_VALUE)
        @JsonPropertyDescription(
                "How many scheduler pods run; one of them schedules. Defaults to the number of nodes that they can run on, up to "
                        + Defaults.MOST_REPLICAS + ". 0 stops the scheduler.")
        @Nullable
        Integer replicas,

        @JsonPropertyDescription("How nodes that can take a pod are ranked.") @Nullable
        ScoringStrategy scoringStrategy,

        @JsonPropertyDescription(
                "Up to " + Defaults.MOST_PROFILES + " further names of the same scheduler, each with its own strategy.")
        @Nullable
        List<SchedulerProfile> profiles,

        @Pattern("^(Prefer|Require)$")
        @JsonPropertyDescription(
                "Whether a placement after which a kubelet restart would kill a pod is only avoided (Prefer) or never made (Require). Defaults to "
                        + Defaults.RESTART_SAFETY + ".")
        @Nullable
        String restartSafety,

        @Pattern("^(None|ClusterAutoscaler|Karpenter)$")
        @JsonPropertyDescription(
                "The node autoscaler to make aware of zones, with placeholder pods and annotations on nodes. Defaults to None.")
        @Nullable
        String autoscaler,

        @JsonPropertyDescription("Plugin images only. How often the plugin's cache catches up, such as "
                + Defaults.CACHE_RESYNC_SECONDS + "s (the default). 0 turns the cache off.")
        @Nullable
        String cacheResyncPeriod,

        @Pattern("^(Disabled|DumpJSONFile)$")
        @JsonPropertyDescription(
                "OpenShift images only. Whether the plugin writes its cache's state under /run/pfpstatus. Defaults to "
                        + Defaults.CACHE_RESYNC_DEBUG + ".")
        @Nullable
        String cacheResyncDebug,

        @Pattern("^(Relaxed|Aggressive)$")
        @JsonPropertyDescription(
                "Plugin images only. Which pods of other schedulers make the cache catch up: those with exclusive resources (Relaxed) or all (Aggressive). Defaults to "
                        + Defaults.CACHE_RESYNC_DETECTION + ".")
        @Nullable
        String cacheResyncDetection,

        @Pattern("^(Shared|Dedicated)$")
        @JsonPropertyDescription("Plugin images only. Whether the plugin watches pods by itself. Defaults to "
                + Defaults.SCHEDULER_INFORMER + ", and to Shared on OpenShift 4.20 and later.")
        @Nullable
        String schedulerInformer,

        @Pattern("^(Enabled|Disabled)$")
        @JsonPropertyDescription(
                "Whether a pod preempts pods of lower priority to get a NUMA zone. With a plugin image, writing Enabled turns on the plugin's own, and is refused if it has none. Defaults to "
                        + Defaults.PREEMPTION_MODE + ".")
        @Nullable
        String preemptionMode,

        @JsonPropertyDescription(
                "Secrets in the operator's namespace with which to pull the images, for the probe too.")
        @Nullable
        List<LocalObjectReference> imagePullSecrets,

        @JsonPropertyDescription("Requests and limits of the kube-scheduler container. Defaults to requests of "
                + Defaults.SCHEDULER_CPU + " and " + Defaults.SCHEDULER_MEMORY + ".")
        @Nullable
        Resources resources,

        @JsonPropertyDescription("Requests and limits of the extender container. Defaults to requests of "
                + Defaults.EXTENDER_CPU + " and " + Defaults.EXTENDER_MEMORY + ", and a limit of "
                + Defaults.EXTENDER_MEMORY_LIMIT + ", of which the heap may take half.")
        @Nullable
        Resources extenderResources,

        @JsonPropertyDescription("Labels that a node needs to run scheduler and probe pods.") @Nullable
        Map<String, String> nodeSelector,

        @JsonPropertyDescription(
                "Tolerations of scheduler and probe pods, besides those of the control plane's taints.")
        @Nullable
        List<Toleration> tolerations,

        @JsonPropertyDescription("The scheduler pods' priority class. Defaults to " + Defaults.PRIORITY_CLASS
                + "; the empty string means none.")
        @Nullable
        String priorityClassName,

        @JsonPropertyDescription(
                "How long the image may run to print its version or to read its configuration. Defaults to "
                        + Defaults.PROBE_DEADLINE_SECONDS + "s.")
        @Nullable
        String probeDeadline,

        @JsonPropertyDescription(
                "How long each pod of a rollout may take to start and work, pulling included. Defaults to "
                        + Defaults.ROLLOUT_DEADLINE_MINUTES + "m.")
        @Nullable
        String rolloutDeadline) {
    public static final SchedulerSpec EMPTY = new ObjectMapper().convertValue(Map.of(), SchedulerSpec.class);

    @JsonIgnoreProperties(ignoreUnknown = true)
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record ScoringStrategy(
            @Pattern("^(LeastFragmented|LeastAllocated|MostAllocated|BalancedAllocation|LeastNUMANodes)$")
            @JsonPropertyDescription(
                    "Keep whole zones free (LeastFragmented), spread (LeastAllocated), pack (MostAllocated), use resources evenly (BalancedAllocation) or span the fewest zones (LeastNUMANodes). Defaults to "
                            + Defaults.SCORING_STRATEGY + ", or to LeastAllocated if resources is set.")
            @Nullable
            String type,

            @JsonPropertyDescription(
                    "The resources that count. Defaults to cpu and memory alike. LeastFragmented counts all, and these only break its ties.")
            @Nullable
            List<ResourceWeight> resources) {}

    @JsonIgnoreProperties(ignoreUnknown = true)
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record ResourceWeight(
            @Required @JsonPropertyDescription("The resource's name.") @Nullable
            String name,

            @JsonPropertyDescription("Its weight, up to 1000000. Left out or 0 means 1.") @Nullable
            Long weight) {}

    @JsonIgnoreProperties(ignoreUnknown = true)
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Resources(
            @JsonPropertyDescription("What the container is guaranteed.") @Nullable
            Map<String, Quantity> requests,

            @JsonPropertyDescription("What the container may use at most.") @Nullable
            Map<String, Quantity> limits) {}

    @JsonIgnoreProperties(ignoreUnknown = true)
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record SchedulerProfile(
            @Required @JsonPropertyDescription("What pods put in spec.schedulerName to get this profile.") @Nullable
            String schedulerName,

            @JsonPropertyDescription("How nodes are ranked for those pods.") @Nullable
            ScoringStrategy scoringStrategy) {}
}
