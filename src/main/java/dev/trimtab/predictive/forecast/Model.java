package dev.trimtab.predictive.forecast;

import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.IntStream;

/** A trained forecaster. Immutable. */
public final class Model implements Fit {
    private final Series tail;
    private final double[] profile;
    private final double spread;
    private final double error;

    Model(Series history) {
        int day = history.steps(Duration.ofDays(1));
        tail = history.slice(history.size() - day, history.size());
        int offset = history.size() - tail.size();
        double overall = median(history.values());
        profile = new double[day];
        for (int slot = 0; slot < day; slot++) {
            double typical = median(IntStream.iterate((offset + slot) % day, i -> i < history.size(), i -> i + day)
                    .mapToDouble(history::value)
                    .toArray());
            profile[slot] = Double.isNaN(typical) ? overall : typical;
        }
        double missed = 0;
        double total = 0;
        int count = 0;
        for (int i = 1; i < tail.size(); i++) {
            double miss = Math.abs(tail.value(i) - tail.value(i - 1) - profile(i) + profile(i - 1L));
            if (!Double.isNaN(miss)) {
                missed += miss;
                total += Math.abs(tail.value(i));
                count++;
            }
        }
        spread = count == 0 ? 0 : 1.6 * missed / count;
        error = total == 0 ? 0 : missed / total;
    }

    /** Forecasts from the history and what was observed since. Pass all of it, or at least the last day. */
    public Outlook given(Series latest) {
        return new Outlook(this, tail.merge(latest.from(tail.start())).trimmed());
    }

    /** The time of the last point that the model was trained on. */
    public Instant trainedUntil() {
        return tail.end();
    }

    /** Where the workload last changed, if the history before that was dropped. */
    public Optional<Instant> changePoint() {
        return Optional.empty();
    }

    /** The sum of absolute errors over the sum of values (WAPE), ten minutes ahead, on the last day of the history. */
    public double recentError() {
        return error;
    }

    Forecast forecast(Series known, Instant time) {
        double raw = profile(tail.indexOf(time));
        double value = Math.max(0, raw + known.value(known.size() - 1L) - profile(tail.indexOf(known.end())));
        return new Forecast(time, value, Math.max(0, value - spread), value + spread, Math.max(0, raw));
    }

    private double profile(long index) {
        return profile[Math.floorMod(index, profile.length)];
    }

    private static double median(double[] values) {
        double[] sorted =
                Arrays.stream(values).filter(Double::isFinite).sorted().toArray();
        return sorted.length == 0 ? Double.NaN : sorted[sorted.length / 2];
    }
}
