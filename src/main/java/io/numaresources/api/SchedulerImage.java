package io.numaresources.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.List;
import java.util.stream.Stream;

/** What the probe has found out about an image. Text that is not known is empty. */
@JsonIgnoreProperties(ignoreUnknown = true)
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record SchedulerImage(
        @JsonPropertyDescription("The image as it was asked for.")
        String requested,

        @JsonPropertyDescription("The image as pods name it: by digest, where it has one.")
        String reference,

        @JsonPropertyDescription("The ID that pods must report, for an image that has no digest to pin.")
        String id,

        @JsonPropertyDescription("The scheduler's path in the image. Absent if the image's entrypoint is used.")
        String binary,

        @JsonPropertyDescription("The family and version that the scheduler reported.")
        String version,

        @JsonPropertyDescription(
                "Plugins, arguments and paths that the image turned out to lack, whatever its version suggests.")
        List<String> lacks) {

    public SchedulerImage {
        requested = requireNonNullElse(requested, "");
        reference = requireNonNullElse(reference, "");
        id = requireNonNullElse(id, "");
        binary = requireNonNullElse(binary, "");
        version = requireNonNullElse(version, "");
        lacks = List.copyOf(requireNonNullElse(lacks, List.of()));
    }

    public static SchedulerImage unprobed(String requested) {
        return new SchedulerImage(requested, requested, "", "", "", List.of());
    }

    public SchedulerImage lacking(String feature) {
        List<String> all =
                Stream.concat(lacks.stream(), Stream.of(feature)).sorted().toList();
        return new SchedulerImage(requested, reference, id, binary, version, all);
    }
}
