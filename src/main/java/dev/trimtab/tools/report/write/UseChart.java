package dev.trimtab.tools.report.write;

import dev.trimtab.core.model.Resources;
import dev.trimtab.tools.chart.Axis;
import dev.trimtab.tools.chart.Svg;
import dev.trimtab.tools.report.advice.SavingsReport;
import dev.trimtab.tools.report.read.ContainerUse;
import dev.trimtab.tools.report.read.HistorySteps;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** One container's use of one resource over its history, against its request now and the new one. */
record UseChart(ContainerUse use, SavingsReport.ContainerRow container, String resource, HistorySteps steps) {
    private static final int POINTS = 96;

    String svg() {
        boolean cpu = resource.equals(Resources.CPU);
        double unit = cpu ? 1 : 1 << 30;
        double hours = (double) steps.step().multipliedBy(steps.count()).toMinutes() / 60;
        int stride = Math.ceilDiv(steps.count(), POINTS);
        List<Svg.Point> points = IntStream.iterate(0, first -> first < steps.count(), first -> first + stride)
                .mapToObj(first -> new Svg.Point(
                        hours * first / steps.count(),
                        IntStream.range(first, Math.min(first + stride, steps.count()))
                                .filter(step -> use.pods(step) > 0)
                                .mapToDouble(step -> cpu
                                        ? use.totalMillicores(step) / 1000 / use.pods(step)
                                        : use.mostBytes(step) / unit)
                                .max()
                                .orElse(Double.NaN)))
                .toList();
        double now = Wording.value(container.requests(), resource) / unit;
        double next = Wording.value(container.recommended(), resource) / unit;
        double most = DoubleStream.concat(points.stream().mapToDouble(Svg.Point::y), DoubleStream.of(now, next, 0.01))
                .filter(Double::isFinite)
                .max()
                .orElseThrow();

        String title = container.name() + (cpu ? ": cores of a pod" : ": GiB of a pod");
        Svg svg = new Svg(520, 190, title);
        svg.heading(44, 14, title);
        svg.legend(44, 32, "#1c64c8", "use, at its peaks");
        svg.legend(190, 32, "#8792a0", "request now");
        svg.legend(310, 32, "#18794e", "new request");
        Svg.Chart chart = svg.chart(44, 44, 440, 120, Axis.ofHours(hours), Axis.around(0, most));
        chart.line("now", "#8792a0", 2, List.of(new Svg.Point(0, now), new Svg.Point(hours, now)));
        chart.line("new", "#18794e", 2, List.of(new Svg.Point(0, next), new Svg.Point(hours, next)));
        chart.line("use", "#1c64c8", 1.5, points);
        return svg.inline();
    }
}
