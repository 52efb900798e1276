package dev.trimtab.tools.chart;

import com.google.common.collect.Comparators;
import com.google.common.collect.Range;
import dev.trimtab.scaler.predictive.forecast.Forecast;
import dev.trimtab.scaler.predictive.forecast.Series;
import java.time.Duration;
import java.time.Instant;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Two charts: the whole history, and a close-up of the forecasts, which at the history's scale would be a speck. */
public final class ForecastPlot {
    private static final Duration BACKTEST_CLOSE_UP = Duration.ofDays(1);
    private static final int WIDTH = 990;
    private static final String HISTORY = "#52606d";
    private static final String FORECAST = "#d9480f";
    private static final String BAND = "#ffd8a8";
    private static final String CHANGE = "#7048e8";

    private ForecastPlot() {}

    /** There must be at least one forecast, and they must be in time order. */
    public static String svg(String title, Series series, List<Forecast> forecasts, List<Instant> changes) {
        Instant end = Comparators.max(series.end(), forecasts.getLast().time());
        Duration ahead = Duration.between(series.end(), end);
        Duration closeUp = Comparators.max(
                ahead.isZero() ? BACKTEST_CLOSE_UP : ahead.multipliedBy(3),
                series.step().multipliedBy(24));
        Svg svg = new Svg(1100, 680, title);
        svg.heading(80, 28, title);
        svg.legend(640, 28, HISTORY, "history");
        svg.legend(730, 28, FORECAST, "forecast");
        svg.legend(825, 28, BAND, "10 to 90%");
        svg.legend(945, 28, CHANGE, "change point");
        svg.text(1070, 674, "end", "UTC");
        draw(svg, 50, Range.closed(series.start(), end), series, forecasts, changes);
        draw(
                svg,
                370,
                Range.closed(Comparators.max(series.start(), end.minus(closeUp)), end),
                series,
                forecasts,
                changes);
        return svg.file();
    }

    private static void draw(
            Svg svg, int top, Range<Instant> span, Series whole, List<Forecast> all, List<Instant> changes) {
        List<Svg.Point> history = thinned(whole.from(span.lowerEndpoint()));
        List<Forecast> forecasts =
                all.stream().filter(each -> span.contains(each.time())).toList();
        List<Svg.Point> band = Stream.concat(
                        forecasts.stream().map(each -> point(each.time(), each.upper())),
                        forecasts.reversed().stream().map(each -> point(each.time(), each.lower())))
                .toList();
        DoubleSummaryStatistics range = Stream.concat(history.stream(), band.stream())
                .mapToDouble(Svg.Point::y)
                .filter(Double::isFinite)
                .summaryStatistics();
        Axis values = Axis.around(range.getMin(), range.getMax());

        Svg.Chart chart =
                svg.chart(80, top, WIDTH, 270, Axis.ofTimes(span.lowerEndpoint(), span.upperEndpoint()), values);
        chart.area("band", BAND, band);
        chart.line("history", HISTORY, 1, history);
        chart.line(
                "forecast",
                FORECAST,
                forecasts.size() > WIDTH / 2 ? 1 : 2,
                forecasts.stream().map(each -> point(each.time(), each.value())).toList());
        changes.stream()
                .filter(span)
                .forEach(time -> chart.line(
                        "change", CHANGE, 2, List.of(point(time, values.low()), point(time, values.high()))));
    }

    /** Each column of pixels keeps its lowest and highest point. */
    private static List<Svg.Point> thinned(Series series) {
        int stride = Math.max(1, series.size() / WIDTH);
        return IntStream.iterate(0, i -> i < series.size(), i -> i + stride)
                .boxed()
                .flatMap(i -> {
                    DoubleSummaryStatistics column = IntStream.range(i, i + stride)
                            .mapToDouble(series::value)
                            .filter(Double::isFinite)
                            .summaryStatistics();
                    return (column.getCount() == 0
                                    ? Stream.of(Double.NaN)
                                    : Stream.of(column.getMin(), column.getMax()))
                            .map(value -> point(series.time(i), value));
                })
                .toList();
    }

    private static Svg.Point point(Instant time, double value) {
        return new Svg.Point((double) time.toEpochMilli(), value);
    }
}
