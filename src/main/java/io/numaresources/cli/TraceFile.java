package io.numaresources.cli;

import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.dataformat.csv.CsvMapper;
import com.fasterxml.jackson.dataformat.csv.CsvParser;
import com.fasterxml.jackson.dataformat.csv.CsvSchema;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.numaresources.explain.Amounts;
import io.numaresources.k8s.Quantities;
import io.numaresources.kubelet.pod.PodInfo;
import io.numaresources.scheduling.planning.Applicant;
import io.numaresources.whatif.TracePod;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** The reader of a trace: CSV with the columns name, arrival and duration, and one for each resource. */
final class TraceFile {
    private static final int MOST_PODS = 1_000_000;
    private static final List<String> REQUIRED = List.of("name", "arrival", "duration");
    private static final Pattern SECONDS = Pattern.compile("\\d{1,12}(\\.\\d{1,20})?([eE][-+]?[01]?\\d)?");

    /** No pod of a cluster has it, so no name of a trace can stand for one of those. */
    private static final String NAMESPACE = "(trace)";

    final List<TracePod> pods = new ArrayList<>();
    final List<String> resources = new ArrayList<>();
    private final Map<List<String>, Applicant> templates = new HashMap<>();
    private final Map<String, Integer> rowsByName = new HashMap<>();
    private List<String> header = List.of();
    private int row;

    private TraceFile() {}

    static TraceFile read(String file) {
        var trace = new TraceFile();
        try (MappingIterator<List<String>> rows = rowsOf(Manifests.text(file, Manifests.MAX_BYTES))) {
            for (trace.row = 1; rows.hasNextValue(); trace.row++) {
                trace.add(rows.nextValue().stream().map(String::strip).toList());
            }
        } catch (IOException e) {
            throw new BadInputException(
                    "%s: row %d: not valid CSV: %s"
                            .formatted(
                                    file,
                                    trace.row,
                                    String.valueOf(e.getMessage())
                                            .lines()
                                            .findFirst()
                                            .orElse("")),
                    e);
        } catch (BadInputException e) {
            throw new BadInputException(file + ": " + e.getMessage(), e);
        }
        if (trace.pods.isEmpty()) {
            throw new BadInputException(file
                    + ": it has no pod; give a header such as name,arrival,duration,cpu,memory and a row for each");
        }
        return trace;
    }

    /** No column's name holds a separator, so the first one in the text is the file's. */
    private static MappingIterator<List<String>> rowsOf(String text) throws IOException {
        int separator = text.chars()
                .filter(character -> ",;\t".indexOf(character) >= 0)
                .findFirst()
                .orElse(',');
        return new CsvMapper()
                .readerForListOf(String.class)
                .with(CsvParser.Feature.WRAP_AS_ARRAY)
                .with(CsvSchema.emptySchema().withColumnSeparator((char) separator))
                .readValues(text);
    }

    private void add(List<String> cells) {
        if (cells.stream().allMatch(String::isEmpty)) {
            return;
        }
        if (header.isEmpty()) {
            readHeader(cells.stream()
                    .map(cell -> cell.matches("\\p{Alpha}+") ? cell.toLowerCase(Locale.ROOT) : cell)
                    .toList());
            return;
        }
        for (int column = 0; column < Math.max(cells.size(), header.size()); column++) {
            boolean named = column < header.size() && !header.get(column).isEmpty();
            if (named
                    ? column >= cells.size()
                    : column < cells.size() && !cells.get(column).isEmpty()) {
                throw bad(
                        named ? header.get(column) : Integer.toString(column + 1),
                        named ? "the row ends before it" : "the header gives it no name");
            }
        }
        if (pods.size() == MOST_PODS) {
            throw new BadInputException("it has more than the limit of %,d pods".formatted(MOST_PODS));
        }
        String name = cells.get(header.indexOf("name"));
        Integer earlier = rowsByName.put(name, row);
        if (name.isEmpty() || earlier != null) {
            throw bad("name", name.isEmpty() ? "it is empty" : "row %d has the name %s too".formatted(earlier, name));
        }
        if (name.equalsIgnoreCase("total")) {
            throw bad("name", "a row of totals is no pod; remove it, or give the pod another name");
        }
        List<String> amounts = resources.stream()
                .map(resource -> cells.get(header.indexOf(resource)))
                .toList();
        pods.add(new TracePod(
                name,
                seconds("arrival", cells),
                seconds("duration", cells),
                templates.computeIfAbsent(amounts, this::template)));
    }

    private void readHeader(List<String> cells) {
        header = cells;
        for (String column : REQUIRED) {
            if (!cells.contains(column)) {
                throw new BadInputException(
                        "row %d has no column %s; the first row must be a header such as name,arrival,duration,cpu,memory"
                                .formatted(row, column));
            }
        }
        for (String column : cells) {
            if (column.isEmpty()) {
                continue;
            }
            if (cells.indexOf(column) != cells.lastIndexOf(column)) {
                throw bad(column, "it is there twice");
            }
            if (List.of(Quantities.CPU, Quantities.EPHEMERAL_STORAGE).contains(column)
                    || Quantities.isMemory(column)
                    || Quantities.isExtended(column)) {
                resources.add(column);
            } else if (!REQUIRED.contains(column)) {
                throw bad(column, "it is no resource such as cpu, memory, hugepages-1Gi or example.com/gpu");
            }
        }
        resources.sort(Amounts.IN_ORDER);
        if (resources.isEmpty()) {
            throw new BadInputException("row %d has no column for a resource, such as cpu".formatted(row));
        }
    }

    private double seconds(String column, List<String> cells) {
        String cell = cells.get(header.indexOf(column));
        if (!SECONDS.matcher(cell).matches()) {
            throw bad(column, "\"%.40s\" is not a number of seconds such as 90 or 1.5".formatted(cell));
        }
        return Double.parseDouble(cell);
    }

    private Applicant template(List<String> amounts) {
        var limits = new HashMap<String, Quantity>();
        for (int i = 0; i < amounts.size(); i++) {
            String resource = resources.get(i);
            var quantity = new Quantity(amounts.get(i), "");
            if (!amounts.get(i).isEmpty()
                    && !(Quantities.isValid(quantity)
                            && (!Quantities.isExtended(resource) || Quantities.isWhole(resource, quantity)))) {
                throw bad(
                        resource,
                        "\"%.40s\" is not %s"
                                .formatted(
                                        amounts.get(i),
                                        Quantities.isExtended(resource)
                                                ? "a whole number"
                                                : "a quantity such as 2, 500m or 4Gi"));
            }
            if (!amounts.get(i).isEmpty() && Quantities.amount(resource, quantity) > 0) {
                limits.put(resource, quantity);
            }
        }
        var container = new Container();
        container.setName("main");
        container.setResources(new ResourceRequirements(null, limits, Map.of()));
        var pod = new Pod();
        pod.setMetadata(new ObjectMeta());
        pod.getMetadata().setNamespace(NAMESPACE);
        pod.setSpec(new PodSpec());
        pod.getSpec().setContainers(List.of(container));
        return Applicant.of(pod, PodInfo.of(pod));
    }

    private BadInputException bad(String column, String cause) {
        return new BadInputException(Terminal.printable("row %d, column %.80s: %s".formatted(row, column, cause)));
    }
}
