package dev.trimtab.bench.cluster;

import com.google.errorprone.annotations.FormatMethod;
import dev.trimtab.bench.cluster.measure.Figure;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Memory above idle, CPU and the cost of an event against the number of nodes, as SVG. Every axis is linear from zero. */
public final class GrowthChart {
    private static final int PANEL = 310;
    private static final int LEFT = 30;
    private static final int WIDTH = 240;
    private static final int TOP = 76;
    private static final int HEIGHT = 170;
    private static final List<String> COLOURS = List.of("#1f6feb", "#c2571a", "#57606a");

    private record Measure(String title, Function<Map<Figure, Double>, Optional<Double>> value) {}

    private static final List<Measure> MEASURES = List.of(
            new Measure(
                    "Memory above idle (MiB)",
                    figures -> get(figures, Figure.STEADY_MEMORY)
                            .flatMap(steady -> get(figures, Figure.IDLE_MEMORY).map(idle -> steady - idle))),
            new Measure("CPU, steady (s/min)", figures -> get(figures, Figure.STEADY_CPU)),
            new Measure("CPU for one pod event (ms)", figures -> get(figures, Figure.EVENT_CPU)));

    private final List<ClusterBench.Result> results;
    private final List<String> names;
    private final int mostNodes;
    private final StringBuilder svg = new StringBuilder();

    private GrowthChart(List<ClusterBench.Result> results) {
        this.results = results.stream()
                .sorted(Comparator.comparingInt(ClusterBench.Result::nodes))
                .toList();
        this.names = results.getFirst().columns().entrySet().stream()
                .filter(column -> column.getValue().containsKey(Figure.STEADY_CPU))
                .map(Map.Entry::getKey)
                .toList();
        this.mostNodes = this.results.getLast().nodes();
    }

    public static String of(List<ClusterBench.Result> results, boolean synthetic) {
        GrowthChart chart = new GrowthChart(results);
        chart.add(
                "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 %d %d' font-family='sans-serif' font-size='12'>",
                PANEL * MEASURES.size(), TOP + HEIGHT + 44);
        chart.add("<rect width='100%%' height='100%%' fill='white'/>");
        chart.add(
                "<text x='%d' y='20' font-size='14'>Growth with nodes, at 30 pods each, on %s API server</text>",
                LEFT, synthetic ? "a synthetic" : "the real");
        for (int line = 0; line < chart.names.size(); line++) {
            chart.add(
                    "<text x='%d' y='20' font-size='14' fill='%s'>● %s</text>",
                    2 * PANEL + LEFT + 80 * line, COLOURS.get(line), chart.names.get(line));
        }
        IntStream.range(0, MEASURES.size()).forEach(panel -> chart.panel(MEASURES.get(panel), panel * PANEL + LEFT));
        return chart.svg.append("</svg>\n").toString();
    }

    private void panel(Measure measure, int left) {
        add("<text x='%d' y='%d' font-weight='bold'>%s</text>", left, TOP - 24, measure.title());
        add("<path d='M%d %dv%dh%d' fill='none' stroke='#8c959f'/>", left, TOP, HEIGHT, WIDTH);
        results.forEach(result -> add(
                "<text x='%d' y='%d' text-anchor='middle'>%,d</text>",
                left + x(result), TOP + HEIGHT + 16, result.nodes()));
        add("<text x='%d' y='%d' text-anchor='middle'>nodes</text>", left + WIDTH / 2, TOP + HEIGHT + 34);
        double most = results.stream()
                .flatMap(result -> names.stream().flatMap(name -> value(measure, result, name).stream()))
                .reduce(Double.MIN_NORMAL, Math::max);
        for (int line = 0; line < names.size(); line++) {
            StringBuilder points = new StringBuilder();
            for (ClusterBench.Result result : results) {
                Double value = value(measure, result, names.get(line)).orElse(null);
                if (value != null) {
                    int x = left + x(result);
                    int y = TOP + HEIGHT - (int) (HEIGHT * Math.max(0, value) / most);
                    points.append(x).append(',').append(y).append(' ');
                    add(
                            "<g fill='%s'><circle cx='%d' cy='%d' r='3'/><text x='%d' y='%d'>%s</text></g>",
                            COLOURS.get(line), x, y, x + 6, y + (line == 0 ? 12 : -6), FigureTable.number(value));
                }
            }
            add(
                    "<polyline points='%s' fill='none' stroke='%s'/>",
                    points.toString().strip(), COLOURS.get(line));
        }
    }

    private int x(ClusterBench.Result result) {
        return WIDTH * result.nodes() / mostNodes;
    }

    private static Optional<Double> value(Measure measure, ClusterBench.Result result, String name) {
        return measure.value().apply(result.columns().getOrDefault(name, Map.of()));
    }

    private static Optional<Double> get(Map<Figure, Double> figures, Figure figure) {
        return Optional.ofNullable(figures.get(figure));
    }

    @FormatMethod
    private void add(String format, Object... values) {
        svg.append(String.format(Locale.ROOT, format, values)).append('\n');
    }
}
