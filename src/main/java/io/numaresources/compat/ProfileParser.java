package io.numaresources.compat;

import static java.util.Objects.requireNonNullElse;

import io.numaresources.api.Defaults;
import io.numaresources.api.ExtenderSettings;
import io.numaresources.api.ExtenderSettings.Profile;
import io.numaresources.api.ExtenderSettings.Strategy;
import io.numaresources.api.SchedulerSpec;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The parser of a scheduler's names and their scoring strategies. */
public final class ProfileParser {
    private static final long MAX_WEIGHT = 1_000_000;

    private final FieldReader reader;
    private final Set<String> names = new HashSet<>();

    private ProfileParser(FieldReader reader) {
        this.reader = reader;
    }

    /** The settings by which to judge pods as this spec's scheduler does. A bad value gives way to its default, and a repeated name to its first use. */
    public static ExtenderSettings lenient(SchedulerSpec spec) {
        var seen = new HashSet<String>();
        List<Profile> profiles = parse(spec, new FieldReader()).stream()
                .filter(profile -> seen.add(profile.schedulerName()))
                .toList();
        return new ExtenderSettings(
                profiles.getFirst().schedulerName(),
                "",
                profiles.getFirst().strategy(),
                profiles.getFirst().resourceWeights(),
                profiles.subList(1, profiles.size()),
                "Require".equals(spec.restartSafety()),
                "Disabled".equals(spec.preemptionMode())
                        ? ExtenderSettings.Preemption.NOBODY
                        : ExtenderSettings.Preemption.EXTENDER,
                false,
                false);
    }

    /** The scheduler's own comes first. */
    static List<Profile> parse(SchedulerSpec spec, FieldReader reader) {
        var parser = new ProfileParser(reader);
        String name = requireNonNullElse(spec.schedulerName(), "");
        var profiles = new ArrayList<>(
                List.of(parser.profile("", name.isEmpty() ? Defaults.SCHEDULER_NAME : name, spec.scoringStrategy())));
        List<SchedulerSpec.SchedulerProfile> further = requireNonNullElse(spec.profiles(), List.of());
        if (further.size() > Defaults.MOST_PROFILES) {
            reader.refuse("profiles", further.size() + " profiles", "use at most " + Defaults.MOST_PROFILES);
            return profiles;
        }
        for (int i = 0; i < further.size(); i++) {
            SchedulerSpec.SchedulerProfile given =
                    requireNonNullElse(further.get(i), new SchedulerSpec.SchedulerProfile(null, null));
            profiles.add(parser.profile(
                    "profiles[" + i + "].", requireNonNullElse(given.schedulerName(), ""), given.scoringStrategy()));
        }
        return profiles;
    }

    private Profile profile(String path, String name, SchedulerSpec.@Nullable ScoringStrategy scoring) {
        if (name.equals("default-scheduler") || name.startsWith(SchedulerSettings.TRIAL_NAME) || !names.add(name)) {
            reader.refuse(
                    path + "schedulerName", name, "two schedulers would race for the same pods; choose another name");
        }
        reader.qualifiedName(path + "schedulerName", name);
        Map<String, Long> weights =
                weights(path, scoring == null ? List.of() : requireNonNullElse(scoring.resources(), List.of()));
        String type = scoring == null ? null : scoring.type();
        if (FieldReader.isUnset(type)) {
            // Weights say little to the default, so whoever gives them means a strategy that goes by them.
            return new Profile(
                    name,
                    weights.isEmpty() ? Strategy.valueOf(Defaults.SCORING_STRATEGY) : Strategy.LeastAllocated,
                    weights);
        }
        List<Strategy> all = List.of(Strategy.values());
        return new Profile(
                name,
                all.get(reader.choice(
                        path + "scoringStrategy.type",
                        type,
                        all.stream().map(Enum::name).toList())),
                weights);
    }

    private Map<String, Long> weights(String path, List<SchedulerSpec.ResourceWeight> resources) {
        Map<String, Long> weights = new LinkedHashMap<>();
        int index = 0;
        for (SchedulerSpec.ResourceWeight resource : resources) {
            String field = path + "scoringStrategy.resources[" + index++ + "]";
            String name = resource == null ? "" : requireNonNullElse(resource.name(), "");
            long weight = resource == null ? 0 : requireNonNullElse(resource.weight(), 0L);
            reader.qualifiedName(field + ".name", name);
            if (weight < 0 || weight > MAX_WEIGHT) {
                reader.refuse(field + ".weight", weight, "use a weight from 1 to " + MAX_WEIGHT);
            }
            if (weights.put(name, Math.max(1, weight)) != null) {
                reader.refuse(field + ".name", name, "name each resource once");
            }
        }
        return weights;
    }
}
