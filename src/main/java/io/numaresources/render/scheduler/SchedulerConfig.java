package io.numaresources.render.scheduler;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.numaresources.api.ExtenderSettings;
import io.numaresources.api.Names;
import io.numaresources.compat.ImageConfiguration;
import io.numaresources.compat.SchedulerRelease;
import io.numaresources.compat.SchedulerSettings;
import io.numaresources.render.Digest;
import java.util.List;
import java.util.Map;
import java.util.function.LongUnaryOperator;

/** The KubeSchedulerConfiguration. */
final class SchedulerConfig {
    private static final String FIT = "NodeResourcesFit";
    private static final String BALANCED = "NodeResourcesBalancedAllocation";
    private static final int MAX_RESOURCE_WEIGHT = 100;

    /** A plugin gives up to 100 times its weight, and resource, image and topology plugins stay below 1,000 in all. */
    static final int EXTENDER_WEIGHT = 100;

    /** One point of this weight beats those plugins and the extender's ranks of 50,000 nodes, each 10 times its weight, together. */
    static final int PREFERENCE_WEIGHT = 60_000_000;

    private SchedulerConfig() {}

    static String live(RevisionInputs candidate) {
        return PlainYaml.of(tree(candidate, SchedulerNames.LEASE, false));
    }

    static String trial(RevisionInputs candidate) {
        return PlainYaml.of(tree(candidate, SchedulerSettings.TRIAL_NAME, false));
    }

    /** The live configuration, less only what would make the scheduler wait for an API server. */
    static String probe(RevisionInputs candidate) {
        return PlainYaml.of(tree(candidate, SchedulerNames.LEASE, true));
    }

    private static ObjectNode tree(RevisionInputs candidate, String lease, boolean offline) {
        ObjectNode config = Digest.JSON
                .createObjectNode()
                .put("apiVersion", "kubescheduler.config.k8s.io/v1")
                .put("kind", "KubeSchedulerConfiguration");
        config.putObject("leaderElection")
                .put("leaderElect", true)
                .put("resourceNamespace", candidate.renderContext().namespace())
                .put("resourceName", lease);
        config.putObject("clientConnection").put("qps", 1000).put("burst", 2000);
        // Sampling comes before the extender, so it could hide the only node that fits.
        config.put("percentageOfNodesToScore", 100);
        if (!candidate.retriesEarly()) {
            // Otherwise a pod that has waited would sit out up to 10 s after its room appears.
            config.put("podInitialBackoffSeconds", 1).put("podMaxBackoffSeconds", 1);
        }
        config.putArray("extenders")
                .addObject()
                .put("urlPrefix", "http://127.0.0.1:" + Names.EXTENDER_PORT)
                .put("filterVerb", "filter")
                .put("prioritizeVerb", "prioritize")
                .put("preemptVerb", "preempt")
                .put("bindVerb", "bind")
                .put("weight", EXTENDER_WEIGHT)
                .put("nodeCacheCapable", true)
                .put("ignorable", false)
                // The bind of a gang's member waits for those of the others.
                .put("httpTimeout", "60s");
        ArrayNode profiles = config.putArray("profiles");
        for (ExtenderSettings.Profile scoring : candidate.profilesUnder(lease)) {
            ObjectNode profile = profiles.addObject().put("schedulerName", scoring.schedulerName());
            preferences(profile);
            resourceScoring(profile, scoring);
            if (candidate.fit().capabilities().hasPlugin()) {
                topologyPlugin(profile, candidate, scoring, offline);
            }
        }
        return config;
    }

    private static void preferences(ObjectNode profile) {
        ArrayNode enabled = profile.withArray("/plugins/multiPoint/enabled");
        // Kubernetes' own ratio of 3 to 2 between these stays.
        enabled.addObject().put("name", "TaintToleration").put("weight", PREFERENCE_WEIGHT * 3 / 2);
        for (String plugin : List.of("NodeAffinity", "InterPodAffinity", "PodTopologySpread")) {
            enabled.addObject().put("name", plugin).put("weight", PREFERENCE_WEIGHT);
        }
        // At that weight the built-in constraints, which nobody asked for, would undo MostAllocated.
        arguments(profile, "PodTopologySpread").put("defaultingType", "List");
    }

    /** One in-tree plugin breaks the extender's ties, by the same strategy if it has that, and otherwise by spreading. */
    private static void resourceScoring(ObjectNode profile, ExtenderSettings.Profile settings) {
        boolean balanced = settings.strategy() == ExtenderSettings.Strategy.BalancedAllocation;
        profile.withArray("/plugins/score/disabled").addObject().put("name", balanced ? FIT : BALANCED);
        if (balanced) {
            resources(arguments(profile, BALANCED), settings.resourceWeights(), _ -> 1);
            return;
        }
        boolean pack = settings.strategy() == ExtenderSettings.Strategy.MostAllocated;
        ObjectNode strategy = arguments(profile, FIT)
                .putObject("scoringStrategy")
                .put("type", pack ? "MostAllocated" : "LeastAllocated");
        long largest = settings.resourceWeights().values().stream().reduce((long) MAX_RESOURCE_WEIGHT, Math::max);
        resources(strategy, settings.resourceWeights(), weight -> Math.max(1, weight * MAX_RESOURCE_WEIGHT / largest));
    }

    private static void topologyPlugin(
            ObjectNode profile, RevisionInputs candidate, ExtenderSettings.Profile scoring, boolean offline) {
        // A plugin that is not enabled still has its arguments decoded.
        if (!offline || !candidate.fit().capabilities().has(SchedulerRelease.Trait.pluginNeedsServer)) {
            profile.withArray("/plugins/multiPoint/enabled").addObject().put("name", SchedulerRelease.TOPOLOGY_PLUGIN);
        }
        ObjectNode arguments = arguments(profile, SchedulerRelease.TOPOLOGY_PLUGIN);
        // The plugin only breaks our ties, and does not know our own strategy.
        boolean ours = scoring.strategy() == ExtenderSettings.Strategy.LeastFragmented;
        ObjectNode strategy = arguments
                .putObject("scoringStrategy")
                .put("type", (ours ? ExtenderSettings.Strategy.LeastAllocated : scoring.strategy()).name());
        resources(strategy, scoring.resourceWeights(), weight -> weight);
        for (ImageConfiguration.Argument argument : candidate.fit().arguments()) {
            String[] path = argument.path().split("\\.", 2);
            ObjectNode parent = path.length == 1 ? arguments : arguments.withObjectProperty(path[0]);
            boolean cacheOff = offline && argument.path().equals(ImageConfiguration.RESYNC_PERIOD);
            parent.set(path[path.length - 1], Digest.JSON.valueToTree(cacheOff ? 0 : argument.value()));
        }
    }

    private static void resources(ObjectNode parent, Map<String, Long> weights, LongUnaryOperator scale) {
        ArrayNode list = parent.putArray("resources");
        ExtenderSettings.weightsOrDefault(weights)
                .forEach((name, weight) -> list.addObject().put("name", name).put("weight", scale.applyAsLong(weight)));
    }

    private static ObjectNode arguments(ObjectNode profile, String plugin) {
        return profile.withArrayProperty("pluginConfig")
                .addObject()
                .put("name", plugin)
                .putObject("args");
    }
}
