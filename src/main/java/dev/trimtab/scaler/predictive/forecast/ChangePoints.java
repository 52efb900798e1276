package dev.trimtab.scaler.predictive.forecast;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Where a workload changed for good: the score passes the threshold, and the days since have stayed different. */
public final class ChangePoints {
    private static final Duration SAMPLE = Duration.ofMinutes(5);
    private static final int WEEK = 7 * LastingChange.DAY;

    private final Series grid;
    private final double[] samples;
    private final ChangePointConfig config;
    private final SingularSpectrum spectrum;
    private final int stride;

    /** The score of the stretch that ends at the time, from 0 to 1. */
    public record Score(Instant time, double value) {}

    public ChangePoints(Series history, ChangePointConfig config) {
        this.config = config;
        grid = history.resampled(SAMPLE);
        samples = grid.size() == 0 ? new double[0] : SeriesScale.of(grid).toUnits(grid);
        spectrum = new SingularSpectrum(config);
        stride = Math.max(1, spectrum.stretch() / 6);
    }

    /** Six scores for each length of a stretch, in time order. The last point has one. */
    public List<Score> scores() {
        return IntStream.range(0, samples.length)
                .filter(this::isScored)
                .mapToObj(end -> new Score(grid.time(end), score(end)))
                .filter(score -> !Double.isNaN(score.value))
                .toList();
    }

    /** Every change in time order, each judged by the days up to the next one. */
    public List<Instant> all() {
        Optional<Instant> latest = latest(_ -> true);
        if (latest.isEmpty()) {
            return List.of();
        }
        List<Instant> all =
                new ArrayList<>(new ChangePoints(grid.until(latest.get().minus(SAMPLE)), config).all());
        all.add(latest.get());
        return all;
    }

    /** The time of the latest change that is acceptable as the start of the history. */
    Optional<Instant> latest(Predicate<Instant> acceptable) {
        LastingChange lasting = new LastingChange(grid, samples);
        // The score comes last because it alone is costly.
        return candidates().reversed().stream()
                .filter(at -> lasting.startsAt(at) && acceptable.test(grid.time(at)) && passesThreshold(at))
                .findFirst()
                .map(grid::time);
    }

    /** After a change, one lag's worth of samples differs from those a lag earlier. These are the starts of such runs. */
    private List<Integer> candidates() {
        int lag = config.lag();
        double[] sums = new double[samples.length + 1];
        for (int i = lag; i < samples.length; i++) {
            double difference = Math.abs(samples[i] - samples[i - lag]);
            sums[i + 1] = sums[i] + (Double.isNaN(difference) ? 0 : difference);
        }
        double[] runs = new double[samples.length];
        Arrays.setAll(runs, i -> sums[Math.min(i + lag, samples.length)] - sums[i]);
        List<Integer> peaks = new ArrayList<>();
        for (int i = lag; i < runs.length; i++) {
            if (isPeak(runs, i, LastingChange.DAY / 2)) {
                peaks.add(onset(sums, i, Math.min(i + lag, samples.length)));
            }
        }
        return peaks;
    }

    /** The end of the series cuts a young run short, and then its peak lies too early. This skips the quiet start. */
    private static int onset(double[] sums, int from, int to) {
        double mean = (sums[to] - sums[from]) / (to - from);
        return IntStream.range(from, to)
                .boxed()
                .max(Comparator.comparingDouble(i -> sums[to] - sums[i] - mean / 2 * (to - i)))
                .orElse(from);
    }

    private static boolean isPeak(double[] runs, int at, int radius) {
        for (int away = 1; away <= radius; away++) {
            if ((at >= away && runs[at - away] > runs[at])
                    || (at + away < runs.length && runs[at + away] >= runs[at])) {
                return false;
            }
        }
        return runs[at] > 0;
    }

    private boolean passesThreshold(int at) {
        return IntStream.range(at, Math.min(samples.length, at + config.lag() + spectrum.stretch()))
                .filter(this::isScored)
                .anyMatch(end -> score(end) > config.percentageThreshold() / 100.0);
    }

    private boolean isScored(int end) {
        return (samples.length - 1 - end) % stride == 0;
    }

    /** What also happened a week earlier is a weekly cycle, so the lower of the two scores counts. */
    private double score(int end) {
        double score = spectrum.score(samples, end, config.lag());
        double weekly = config.lag() < WEEK ? spectrum.score(samples, end, WEEK) : Double.NaN;
        return Double.isNaN(weekly) ? score : Math.min(score, weekly);
    }
}
