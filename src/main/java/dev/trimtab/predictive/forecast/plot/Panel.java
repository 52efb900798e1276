package dev.trimtab.predictive.forecast.plot;

import com.google.common.collect.Lists;
import com.google.errorprone.annotations.FormatMethod;
import dev.trimtab.predictive.forecast.Forecast;
import dev.trimtab.predictive.forecast.Series;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One chart with its axes. */
final class Panel {
    static final String HISTORY = "#52606d";
    static final String FORECAST = "#d9480f";
    static final String BAND = "#ffd8a8";
    static final String CHANGE = "#7048e8";

    private static final int LEFT = 80;
    private static final int WIDTH = 990;
    private static final int HEIGHT = 270;
    private static final int MAX_TIME_TICKS = 11;
    private static final List<Integer> TICK_MINUTES =
            List.of(1, 5, 15, 30, 60, 180, 360, 720, 1440, 2880, 10_080, 40_320);

    private final int top;
    private final Instant from;
    private final Instant to;
    private final Series series;
    private final List<Forecast> forecasts;
    private final double tick;
    private final double low;
    private final double high;

    Panel(int top, Instant from, Instant to, Series whole, List<Forecast> all) {
        this.top = top;
        this.from = from;
        this.to = to;
        series = whole.from(from);
        forecasts = all.stream().filter(each -> !each.time().isBefore(from)).toList();
        var range = Arrays.stream(series.values()).filter(Double::isFinite).summaryStatistics();
        forecasts.forEach(each -> {
            range.accept(each.lower());
            range.accept(each.upper());
        });
        double fifth =
                Math.max(range.getMax() / 5 - range.getMin() / 5, Math.max(Math.abs(range.getMax()) / 1000, 1e-12));
        double power = Math.pow(10, Math.floor(Math.log10(fifth)));
        tick = power * (fifth > 5 * power ? 10 : fifth > 2 * power ? 5 : fifth > power ? 2 : 1);
        low = Math.floor(range.getMin() / tick);
        high = Math.floor(range.getMax() / tick) + 1;
    }

    String svg(List<Instant> changes) {
        String band = Stream.concat(
                        forecasts.stream().map(each -> point(each.time(), each.upper())),
                        Lists.reverse(forecasts).stream().map(each -> point(each.time(), each.lower())))
                .collect(Collectors.joining(" "));
        String forecast =
                forecasts.stream().map(each -> point(each.time(), each.value())).collect(Collectors.joining(" L"));
        return valueAxis()
                + timeAxis()
                + "<polygon class=\"band\" points=\"%s\" fill=\"%s\" stroke=\"%2$s\"/>\n".formatted(band, BAND)
                + path("history", history(), HISTORY, 1)
                + path("forecast", "M" + forecast + " h0", FORECAST, forecasts.size() > WIDTH / 2 ? 1 : 2)
                + changes.stream()
                        .filter(time -> !time.isBefore(from))
                        .map(time -> path("change", vertical(time), CHANGE, 2))
                        .collect(Collectors.joining());
    }

    /** Each column of pixels keeps its lowest and highest point, and a gap breaks the line. */
    private String history() {
        StringBuilder line = new StringBuilder();
        int stride = Math.max(1, series.size() / WIDTH);
        boolean joined = false;
        for (int i = 0; i < series.size(); i += stride) {
            var column = IntStream.range(i, i + stride)
                    .mapToDouble(series::value)
                    .filter(Double::isFinite)
                    .summaryStatistics();
            if (column.getCount() > 0) {
                line.append(joined ? " L" : " M").append(point(series.time(i), column.getMin()));
                line.append(format(" V%.1f", y(column.getMax())));
            }
            joined = column.getCount() > 0;
        }
        return line.toString();
    }

    private String valueAxis() {
        StringBuilder axis = new StringBuilder();
        for (long k = (long) low; k <= (long) high; k++) {
            double y = top + HEIGHT * (high - k) / (high - low);
            BigDecimal value = BigDecimal.valueOf(tick)
                    .multiply(BigDecimal.valueOf(k))
                    .round(new MathContext(6))
                    .stripTrailingZeros();
            String label = value.toPlainString().length() > 8 ? value.toString() : value.toPlainString();
            axis.append(path("grid", format("M%d,%.1f h%d", LEFT, y, WIDTH), "#e4e7eb", 1));
            axis.append(format("<text x=\"%d\" y=\"%.1f\" text-anchor=\"end\">%s</text>\n", LEFT - 8, y + 4, label));
        }
        return axis.toString();
    }

    private String timeAxis() {
        long span = Duration.between(from, to).toMinutes();
        long minutes = TICK_MINUTES.stream()
                .mapToLong(each -> each)
                .filter(each -> span / each < MAX_TIME_TICKS)
                .findFirst()
                .orElse(span / (MAX_TIME_TICKS - 1));
        DateTimeFormatter labels = DateTimeFormatter.ofPattern(minutes < 1440 ? "MM-dd HH:mm" : "yyyy-MM-dd")
                .withZone(ZoneOffset.UTC);
        StringBuilder axis = new StringBuilder();
        for (long k = Math.ceilDiv(from.getEpochSecond(), 60 * minutes); k * 60 * minutes <= to.getEpochSecond(); k++) {
            Instant time = Instant.ofEpochSecond(k * 60 * minutes);
            axis.append(path("grid", vertical(time), "#e4e7eb", 1));
            axis.append(format(
                    "<text x=\"%.1f\" y=\"%d\" text-anchor=\"middle\">%s</text>\n",
                    Math.min(x(time), LEFT + WIDTH - 10), top + HEIGHT + 18, labels.format(time)));
        }
        return axis.toString();
    }

    private String vertical(Instant time) {
        return format("M%.1f,%d v%d", x(time), top, HEIGHT);
    }

    private String point(Instant time, double value) {
        return format("%.1f,%.1f", x(time), y(value));
    }

    private double x(Instant time) {
        return LEFT
                + (double) WIDTH
                        * Duration.between(from, time).toMillis()
                        / Duration.between(from, to).toMillis();
    }

    private double y(double value) {
        return top + HEIGHT * (high - value / tick) / (high - low);
    }

    private static String path(String kind, String data, String colour, int width) {
        return format(
                "<path class=\"%s\" d=\"%s\" fill=\"none\" stroke=\"%s\" stroke-width=\"%d\" stroke-linecap=\"round\" stroke-linejoin=\"round\"/>\n",
                kind, data, colour, width);
    }

    @FormatMethod
    private static String format(String pattern, Object... values) {
        return String.format(Locale.ROOT, pattern, values);
    }
}
