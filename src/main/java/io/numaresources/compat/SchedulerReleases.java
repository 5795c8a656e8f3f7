package io.numaresources.compat;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.fabric8.kubernetes.api.model.rbac.PolicyRule;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The release table, read once from releases.yaml. */
public final class SchedulerReleases {
    static final String MASTER = "master";

    private static final Table TABLE = read();
    private static final List<SchedulerRelease> ALL = releases(TABLE);

    private SchedulerReleases() {}

    public static List<SchedulerRelease> all() {
        return ALL;
    }

    /** Oldest first. */
    public static List<SchedulerRelease> of(SchedulerFamily family) {
        return ALL.stream().filter(release -> release.family() == family).toList();
    }

    /** Every API that some release lists. */
    public static List<String> allApis() {
        return ALL.stream()
                .flatMap(release -> release.apis().stream())
                .distinct()
                .toList();
    }

    /** Those of {@link #allApis} that a server of this minor serves by default. */
    static List<String> apisServedBy(int minor) {
        return TABLE.apis().entrySet().stream()
                .filter(set -> TABLE.servedSince().getOrDefault(set.getKey(), 0) <= minor)
                .flatMap(set -> set.getValue().stream())
                .toList();
    }

    /** Every further permission that some release needs. */
    public static List<PolicyRule> allPermissions() {
        return ALL.stream()
                .flatMap(release -> release.permissions().stream())
                .distinct()
                .toList();
    }

    static Optional<SchedulerRelease> find(SchedulerFamily family, String version) {
        return of(family).stream()
                .filter(release -> release.version().equals(version))
                .findFirst();
    }

    /** The first release that takes a plugin argument: in this family if it has one, otherwise upstream. */
    static Optional<SchedulerRelease> firstTaking(String argument, SchedulerFamily family) {
        return Stream.concat(of(family).stream(), of(SchedulerFamily.UPSTREAM).stream())
                .filter(release -> release.arguments().contains(argument))
                .findFirst();
    }

    private record Table(
            Map<String, List<String>> apis,
            Map<String, Integer> servedSince,
            Map<String, List<PolicyRule>> permissions,
            Map<String, List<String>> arguments,
            List<Row> releases) {}

    private record Row(
            SchedulerFamily family,
            String version,
            int kubernetes,
            List<String> configVersions,
            String binary,
            List<String> apis,
            @Nullable List<String> permissions,
            Set<SchedulerRelease.Trait> traits,
            @Nullable List<String> plugins,
            @Nullable String arguments) {}

    private static Table read() {
        try (InputStream text = SchedulerReleases.class.getResourceAsStream("releases.yaml")) {
            return new YAMLMapper().readValue(text, Table.class);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static List<SchedulerRelease> releases(Table table) {
        List<SchedulerRelease> releases =
                table.releases().stream().map(row -> release(row, table)).toList();
        if (releases.stream().map(SchedulerRelease::name).distinct().count() != releases.size()) {
            throw new IllegalStateException("releases.yaml names a release twice");
        }
        return releases;
    }

    private static <T> List<T> members(List<String> names, Map<String, List<T>> sets) {
        return names.stream()
                .flatMap(name -> requireNonNull(sets.get(name), name).stream())
                .toList();
    }

    private static SchedulerRelease release(Row row, Table table) {
        if (!row.configVersions().contains("v1")) {
            throw new IllegalStateException(row.version() + " does not read v1, the only version that is rendered");
        }
        return new SchedulerRelease(
                row.family(),
                row.version(),
                row.kubernetes(),
                row.configVersions(),
                row.binary(),
                members(row.apis(), table.apis()),
                members(requireNonNullElse(row.permissions(), List.of()), table.permissions()),
                Set.copyOf(row.traits()),
                requireNonNullElse(row.plugins(), List.of()),
                arguments(row.arguments(), table));
    }

    private static List<String> arguments(@Nullable String lastSet, Table table) {
        if (lastSet == null) {
            return List.of();
        }
        List<String> arguments = new ArrayList<>();
        for (Map.Entry<String, List<String>> set : table.arguments().entrySet()) {
            arguments.addAll(set.getValue());
            if (set.getKey().equals(lastSet)) {
                return List.copyOf(arguments);
            }
        }
        throw new IllegalStateException("releases.yaml has no argument set " + lastSet);
    }

    /** Where the image most likely has its scheduler, going by its name. */
    public static String likelyBinary(SchedulerSettings settings) {
        String repository = settings.image().repository();
        boolean stock = settings.imageIsDefault()
                || (repository.endsWith("kube-scheduler") && !repository.contains("scheduler-plugins"));
        return all().stream()
                .filter(release -> (release.family() == SchedulerFamily.STOCK) == stock)
                .toList()
                .getLast()
                .binary();
    }
}
