package io.numaresources.health;

import static org.assertj.core.api.Assertions.assertThat;

import io.numaresources.compat.RolloutReason;
import io.numaresources.health.exporters.DegradedCause;
import io.numaresources.health.nodes.NodeFault;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Keeps the docs' lists of conditions, faults and alerts equal to the code's. */
class ConditionsDocTest {
    private static final String NAME = "((?:[A-Z]+[a-z]+)+[A-Z]*)";
    private static final List<String> STATUSES = List.of("True", "False", "Unknown");

    @Test
    void theTablesListEveryConditionAndReasonAndNoOther() throws IOException, ClassNotFoundException {
        var stages = (Enum<?>[])
                Class.forName("io.numaresources.rollout.state.RolloutStage").getEnumConstants();
        var inCode = new TreeSet<>(literalsOfConditionMakers());
        Stream.<Enum<?>[]>of(NodeFault.values(), RolloutReason.values(), stages, DegradedCause.Reason.values())
                .flatMap(Arrays::stream)
                .filter(value -> !value.name().equals("Failed"))
                .forEach(value -> inCode.add(value.name()));
        inCode.removeAll(STATUSES);

        var inDocs = new TreeSet<String>();
        for (String[] row : rows()) {
            inDocs.addAll(matches("`" + NAME + "(?:=\\w+)?`", row[1] + row[2]));
        }

        assertThat(inCode)
                .filteredOn(name -> !inDocs.contains(name))
                .as("missing from docs/conditions.md")
                .isEmpty();
        assertThat(inDocs)
                .isNotEmpty()
                .filteredOn(name -> !inCode.contains(name))
                .as("no longer in the code")
                .isEmpty();
    }

    @Test
    void eachFaultHasItsThresholdAndEffect() throws IOException {
        List<String[]> rows = rows();
        for (NodeFault fault : NodeFault.values()) {
            String after = fault.threshold().isZero()
                    ? ""
                    : " after " + fault.threshold().toSeconds() + " s";
            String state = fault.closes() ? "Closed" : "Warning";
            assertThat(rows)
                    .as(fault.name())
                    .anyMatch(row -> row[1].strip().equals("`" + fault + "`")
                            && row[2].strip().equals((fault == NodeFault.ReportOrphaned ? "Orphaned" : state) + after));
        }
    }

    @Test
    void eachAlertHasASectionAndATest() throws IOException {
        List<String> alerts = MonitoringFiles.alerts();

        assertThat(matches("(?m)^### (NUMA\\w+)$", Files.readString(Path.of("docs/troubleshooting.md"))))
                .isNotEmpty()
                .isEqualTo(alerts);
        assertThat(matches("alertname=\"(\\w+)\"", Files.readString(MonitoringFiles.ALERT_TESTS)))
                .isEqualTo(alerts);
    }

    /** Reasons that are no enum's constants are written out where conditions are made. */
    private static Set<String> literalsOfConditionMakers() throws IOException {
        var literals = new TreeSet<String>();
        try (Stream<Path> files = Files.walk(Path.of("src/main/java"))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                String source = Files.readString(file);
                if (Stream.of("Conditions.of(", "new ConditionBuilder(", "new ReconciliationHold(")
                        .anyMatch(source::contains)) {
                    literals.addAll(matches("\"" + NAME + "\"", source));
                }
            }
        }
        return literals;
    }

    private static List<String[]> rows() throws IOException {
        return Files.readAllLines(Path.of("docs/conditions.md")).stream()
                .filter(line -> line.startsWith("|"))
                .map(line -> line.split("\\|", -1))
                .toList();
    }

    private static List<String> matches(String pattern, String text) {
        return Pattern.compile(pattern)
                .matcher(text)
                .results()
                .map(match -> match.group(1))
                .toList();
    }
}
