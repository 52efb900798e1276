package dev.trimtab.tools.chart;

import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.stream.LongStream;

/** The range of one direction of a chart, and its grid lines. */
public record Axis(double low, double high, List<Tick> ticks) {
    private static final int MOST_TIME_TICKS = 11;
    private static final List<Integer> TICK_MINUTES =
            List.of(1, 5, 15, 30, 60, 180, 360, 720, 1440, 2880, 10_080, 40_320);

    public record Tick(double value, String label) {}

    /** From the round number at or below the least to the one above the most. */
    public static Axis around(double least, double most) {
        double step = round(Math.max(most / 5 - least / 5, Math.max(Math.abs(most) / 1000, 1e-12)));
        List<Tick> ticks = LongStream.rangeClosed((long) Math.floor(least / step), (long) Math.floor(most / step) + 1)
                .mapToObj(k -> new Tick(step * k, label(step, k)))
                .toList();
        return new Axis(ticks.getFirst().value(), ticks.getLast().value(), ticks);
    }

    /** In hours, and labelled in days if there are more than three. */
    public static Axis ofHours(double hours) {
        double unit = hours > 72 ? 24 : 1;
        double step = round(hours / unit / 14);
        return new Axis(
                0,
                hours,
                LongStream.iterate(0, k -> k * step * unit <= hours, k -> k + 1)
                        .mapToObj(k -> new Tick(k * step * unit, label(step, k) + (unit > 1 ? "d" : "h")))
                        .toList());
    }

    /** In Unix milliseconds, and labelled in UTC. */
    static Axis ofTimes(Instant from, Instant to) {
        long span = Duration.between(from, to).toMinutes();
        long minutes = TICK_MINUTES.stream()
                .mapToLong(each -> each)
                .filter(each -> span / each < MOST_TIME_TICKS)
                .findFirst()
                .orElse(span / (MOST_TIME_TICKS - 1));
        long step = Duration.ofMinutes(minutes).toMillis();
        DateTimeFormatter labels = DateTimeFormatter.ofPattern(minutes < 1440 ? "MM-dd HH:mm" : "yyyy-MM-dd")
                .withZone(ZoneOffset.UTC);
        return new Axis(
                (double) from.toEpochMilli(),
                (double) to.toEpochMilli(),
                LongStream.rangeClosed(Math.ceilDiv(from.toEpochMilli(), step), to.toEpochMilli() / step)
                        .mapToObj(k -> new Tick((double) (k * step), labels.format(Instant.ofEpochMilli(k * step))))
                        .toList());
    }

    /** From 0 at the low end to 1 at the high one. */
    double share(double value) {
        return (value / 2 - low / 2) / (high / 2 - low / 2);
    }

    /** Up to 1, 2 or 5 times a power of ten. */
    private static double round(double value) {
        double power = Math.pow(10, Math.floor(Math.log10(value)));
        return power * (value > 5 * power ? 10 : value > 2 * power ? 5 : value > power ? 2 : 1);
    }

    private static String label(double step, long k) {
        BigDecimal value = BigDecimal.valueOf(step)
                .multiply(BigDecimal.valueOf(k))
                .round(new MathContext(6))
                .stripTrailingZeros();
        return value.toPlainString().length() > 8 ? value.toString() : value.toPlainString();
    }
}
