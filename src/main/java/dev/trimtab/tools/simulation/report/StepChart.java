package dev.trimtab.tools.simulation.report;

import dev.trimtab.tools.chart.Axis;
import dev.trimtab.tools.chart.Svg;
import dev.trimtab.tools.simulation.SimulationResult;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Lines over the hours of a run. Each point holds until the next. */
record StepChart(String title, double hours, List<Line> lines) {
    record Line(String colour, List<SimulationResult.Point> points, boolean filled) {}

    String svg() {
        double most = lines.stream()
                .flatMap(line -> line.points().stream())
                .mapToDouble(SimulationResult.Point::value)
                .max()
                .orElse(0);
        Svg svg = new Svg(1000, 204, title);
        svg.heading(56, 16, title);
        Svg.Chart chart = svg.chart(56, 28, 920, 150, Axis.ofHours(hours), Axis.around(0, Math.max(most, 0.004)));
        for (Line line : lines) {
            List<Svg.Point> steps = steps(line.points());
            if (line.filled()) {
                chart.area(
                        "area",
                        line.colour(),
                        Stream.concat(steps.stream(), Stream.of(new Svg.Point(hours, 0), new Svg.Point(0, 0)))
                                .toList());
            } else {
                chart.line("line", line.colour(), 1.5, steps);
            }
        }
        return svg.inline();
    }

    private List<Svg.Point> steps(List<SimulationResult.Point> points) {
        return IntStream.range(0, points.size())
                .boxed()
                .flatMap(i -> Stream.of(
                                points.get(i).hour(),
                                i + 1 < points.size() ? points.get(i + 1).hour() : hours)
                        .map(hour -> new Svg.Point(hour, points.get(i).value())))
                .toList();
    }
}
