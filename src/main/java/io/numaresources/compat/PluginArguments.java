package io.numaresources.compat;

import static java.util.Objects.requireNonNullElse;

import io.numaresources.api.Defaults;
import io.numaresources.api.Platform;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The translation of the plugin's settings for one image. A default that the image lacks is dropped, and a request is
 * rejected.
 */
final class PluginArguments {
    private static final String INFORMER_MODE = "cache.informerMode";
    private static final int KUBERNETES_OF_OPENSHIFT_4_20 = 33;

    final List<ImageConfiguration.Argument> arguments = new ArrayList<>();
    final Map<String, String> variables = new TreeMap<>();
    final List<String> notApplicable = new ArrayList<>();
    final List<RolloutProblem> problems = new ArrayList<>();
    boolean dedicatedInformer;

    private final Capabilities image;

    PluginArguments(SchedulerSettings.Plugin asked, Capabilities image, Platform platform) {
        this.image = image;
        if (!image.hasPlugin()) {
            String why = "the image has no NodeResourceTopologyMatch plugin, and the extender needs no such cache";
            ignore("cacheResyncPeriod", asked.resyncSeconds(), why);
            ignoreCacheSettings(asked, why);
        } else if (asked.effectiveResyncSeconds() == 0) {
            ignoreCacheSettings(asked, "spec.cacheResyncPeriod turns the cache off");
        } else {
            cache(asked);
            boolean sharedByDefault = platform.openShift() && platform.minor() >= KUBERNETES_OF_OPENSHIFT_4_20;
            informer(
                    requireNonNullElse(
                            asked.dedicatedInformer(),
                            !sharedByDefault && Defaults.SCHEDULER_INFORMER.equals("Dedicated")),
                    asked.dedicatedInformer());
        }

        if (image.hasPlugin() && Boolean.TRUE.equals(asked.preemption())) {
            offer("preemptionMode", "Enabled", "preemptionMode");
        }
    }

    private void cache(SchedulerSettings.Plugin asked) {
        offer(
                ImageConfiguration.RESYNC_PERIOD,
                asked.effectiveResyncSeconds(),
                ifSet(asked.resyncSeconds(), "cacheResyncPeriod"));
        offer(
                "cache.foreignPodsDetect",
                requireNonNullElse(asked.detectAllPods(), Defaults.CACHE_RESYNC_DETECTION.equals("Aggressive"))
                        ? "All"
                        : "OnlyExclusiveResources",
                ifSet(asked.detectAllPods(), "cacheResyncDetection"));
        offer("cache.resyncMethod", "Autodetect", null);
        if (!image.has(SchedulerRelease.Trait.statusDump)) {
            ignore("cacheResyncDebug", asked.dumpStatus(), "only OpenShift's builds write that file");
        } else if (requireNonNullElse(asked.dumpStatus(), Defaults.CACHE_RESYNC_DEBUG.equals("DumpJSONFile"))) {
            variables.put(ImageConfiguration.STATUS_DUMP_VARIABLE, "/run/pfpstatus");
        }
    }

    private void informer(boolean dedicated, @Nullable Boolean asked) {
        if (image.takes(INFORMER_MODE)) {
            offer(INFORMER_MODE, dedicated ? "Dedicated" : "Shared", ifSet(asked, "schedulerInformer"));
            dedicatedInformer = dedicated;
        } else if (image.has(SchedulerRelease.Trait.informerVariable)) {
            if (dedicated) {
                variables.put("NRT_ENABLE_INFORMER", "true");
            }
            dedicatedInformer = dedicated;
        } else if (dedicated) {
            // Such an image has only the shared informer, so a request for that one is met.
            offer(INFORMER_MODE, "Dedicated", ifSet(asked, "schedulerInformer"));
        }
    }

    private void offer(String path, Object value, @Nullable String askedBy) {
        if (image.takes(path)) {
            arguments.add(new ImageConfiguration.Argument(path, value, askedBy));
        } else if (askedBy != null) {
            problems.add(
                    new RolloutProblem(RolloutReason.UnsupportedSetting, Compatibility.lacking(askedBy, path, image)));
        }
    }

    private void ignoreCacheSettings(SchedulerSettings.Plugin asked, String why) {
        ignore("cacheResyncDebug", asked.dumpStatus(), why);
        ignore("cacheResyncDetection", asked.detectAllPods(), why);
        ignore("schedulerInformer", asked.dedicatedInformer(), why);
    }

    private void ignore(String field, @Nullable Object asked, String why) {
        if (asked != null) {
            notApplicable.add("spec.%s is not applicable: %s.".formatted(field, why));
        }
    }

    private static @Nullable String ifSet(@Nullable Object asked, String field) {
        return asked == null ? null : field;
    }
}
