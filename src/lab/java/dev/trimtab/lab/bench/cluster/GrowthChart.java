package dev.trimtab.lab.bench.cluster;

import dev.trimtab.lab.bench.cluster.measure.Figure;
import dev.trimtab.tools.chart.Axis;
import dev.trimtab.tools.chart.Svg;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Memory above idle, CPU and the cost of an event against the number of nodes, as SVG. Every axis is linear from zero. */
public final class GrowthChart {
    private static final int PANEL = 310;

    private static final List<String> COLOURS = List.of("#1f6feb", "#c2571a", "#57606a");

    private record Measure(String title, Function<Map<Figure, Double>, Optional<Double>> value) {}

    private static final List<Measure> MEASURES = List.of(
            new Measure(
                    "Memory above idle (MiB)",
                    figures -> get(figures, Figure.STEADY_MEMORY)
                            .flatMap(steady -> get(figures, Figure.IDLE_MEMORY).map(idle -> steady - idle))),
            new Measure("CPU, steady (s/min)", figures -> get(figures, Figure.STEADY_CPU)),
            new Measure("CPU for one pod event (ms)", figures -> get(figures, Figure.EVENT_CPU)));

    private GrowthChart() {}

    public static String of(List<ClusterBench.Result> results, boolean synthetic) {
        List<ClusterBench.Result> sorted = results.stream()
                .sorted(Comparator.comparingInt(ClusterBench.Result::nodes))
                .toList();
        List<String> names = results.getFirst().columns().entrySet().stream()
                .filter(column -> column.getValue().containsKey(Figure.STEADY_CPU))
                .map(Map.Entry::getKey)
                .toList();
        String title =
                "Growth with nodes, at 30 pods each, on " + (synthetic ? "a synthetic" : "the real") + " API server";
        Svg svg = new Svg(PANEL * MEASURES.size(), 290, title);
        svg.heading(40, 20, title);
        IntStream.range(0, names.size())
                .forEach(line -> svg.legend(2 * PANEL + 40 + 80 * line, 20, COLOURS.get(line), names.get(line)));
        IntStream.range(0, MEASURES.size())
                .forEach(panel -> draw(svg, panel * PANEL + 40, MEASURES.get(panel), sorted, names));
        return svg.file();
    }

    private static void draw(
            Svg svg, int left, Measure measure, List<ClusterBench.Result> results, List<String> names) {
        List<List<Svg.Point>> lines = names.stream()
                .map(name -> results.stream()
                        .flatMap(result -> measure
                                .value()
                                .apply(result.columns().getOrDefault(name, Map.of()))
                                .map(value -> new Svg.Point(result.nodes(), Math.max(0, value)))
                                .stream())
                        .toList())
                .toList();
        Axis nodes = new Axis(
                0,
                results.getLast().nodes(),
                results.stream()
                        .map(result -> new Axis.Tick(result.nodes(), Integer.toString(result.nodes())))
                        .toList());
        svg.heading(left, 52, measure.title());
        svg.text(left + 115, 280, "middle", "nodes");
        Svg.Chart chart = svg.chart(
                left,
                76,
                230,
                170,
                nodes,
                Axis.around(
                        0,
                        lines.stream()
                                .flatMap(List::stream)
                                .mapToDouble(Svg.Point::y)
                                .max()
                                .orElse(1)));
        for (int line = 0; line < lines.size(); line++) {
            chart.line("line", COLOURS.get(line), 2, lines.get(line));
            for (Svg.Point point : lines.get(line)) {
                chart.label(point, line == 0 ? 12 : -6, FigureTable.number(point.y()));
            }
        }
    }

    private static Optional<Double> get(Map<Figure, Double> figures, Figure figure) {
        return Optional.ofNullable(figures.get(figure));
    }
}
