package io.numaresources.e2e;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** Seconds as groups of horizontal bars on a logarithmic scale, in SVG. */
final class BarChart {
    private static final List<String> COLOURS = List.of("#1f6fb2", "#8a8f98");
    private static final double SHORTEST = 0.01;
    private static final int LEFT = 16;
    private static final int PER_DECADE = 170;
    private static final int BAR = 14;

    private final List<String> series;
    private final StringBuilder shapes = new StringBuilder();
    private int bottom = 56;

    BarChart(String title, List<String> series) {
        this.series = series;
        text(LEFT, 22, "font-weight='bold'", title);
        for (int i = 0; i < series.size(); i++) {
            bar(LEFT + i * PER_DECADE, 34, BAR, i, series.get(i));
        }
    }

    /** One value for each series. */
    void add(String label, double... seconds) {
        text(LEFT, bottom + 20, "", label);
        bottom += 26;
        for (int i = 0; i < series.size(); i++) {
            int width = (int) Math.max(1, PER_DECADE * Math.log10(seconds[i] / SHORTEST));
            bar(LEFT, bottom, width, i, String.format(Locale.ROOT, "%.2f s", seconds[i]));
            bottom += BAR + 2;
        }
    }

    void write(Path file) throws IOException {
        Files.writeString(file, """
                <svg xmlns='http://www.w3.org/2000/svg' width='660' height='%d' font-family='sans-serif' font-size='13'>
                <rect width='100%%' height='100%%' fill='white'/>
                %s</svg>
                """.formatted(bottom + 12, shapes));
    }

    private void bar(int x, int y, int width, int index, String caption) {
        shapes.append("<rect x='%d' y='%d' width='%d' height='%d' fill='%s'/>%n"
                .formatted(x, y, width, BAR, COLOURS.get(index)));
        text(x + width + 6, y + BAR - 2, "font-size='12'", caption);
    }

    private void text(int x, int y, String style, String words) {
        shapes.append("<text x='%d' y='%d' %s>%s</text>%n".formatted(x, y, style, words));
    }
}
