package dev.trimtab.scaler.predictive.forecast;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;

/** One median regression for each of a few leads. A lead between two of them takes coefficients between theirs. */
final class Regressions {
    private static final List<Duration> LEADS = List.of(
            Duration.ofMinutes(1),
            Duration.ofMinutes(10),
            Duration.ofMinutes(25),
            Duration.ofHours(1),
            Duration.ofHours(4));
    private static final Duration HALF_LIFE = Duration.ofDays(14);
    private static final int MAX_SAMPLES = 6400;
    private static final int MAX_SPAN = 32_000;
    private static final double GOLDEN_RATIO = 0.6180339887498949;

    private final NavigableMap<Integer, double[]> byLead = new TreeMap<>();

    Regressions(Series history, Predictors predictors, SeasonalProfile.Trust trust, SeriesScale scale) {
        int halfLife = Math.max(100, history.steps(HALF_LIFE));
        for (Duration lead : LEADS) {
            byLead.computeIfAbsent(history.steps(lead), steps -> train(predictors, steps, halfLife, trust, scale));
        }
    }

    double[] coefficients(int lead) {
        Map.Entry<Integer, double[]> below = byLead.floorEntry(lead);
        Map.Entry<Integer, double[]> above = byLead.ceilingEntry(lead);
        if (below == null || above == null || below.getKey() == lead) {
            return requireNonNull(below == null ? above : below).getValue();
        }
        double share = Math.log((double) lead / below.getKey()) / Math.log((double) above.getKey() / below.getKey());
        double[] between = new double[Predictors.COUNT];
        Arrays.setAll(between, k -> (1 - share) * below.getValue()[k] + share * above.getValue()[k]);
        return between;
    }

    private static double[] train(
            Predictors predictors, int lead, int halfLife, SeasonalProfile.Trust trust, SeriesScale scale) {
        int[] origins = origins(predictors, lead, Math.min(MAX_SPAN, 2 * halfLife));
        DMatrixRMaj data = new DMatrixRMaj(Predictors.COUNT + 1, origins.length);
        double[] weights = new double[origins.length];
        double[] row = new double[Predictors.COUNT + 1];
        for (int i = 0; i < origins.length; i++) {
            int origin = origins[i];
            predictors.fill(row, origin, lead);
            row[Predictors.COUNT] = predictors.observed(origin + lead) - predictors.observed(origin);
            for (int k = 0; k < row.length; k++) {
                data.unsafe_set(k, i, row[k]);
            }
            // Absolute deviations tame an extreme response, but not an extreme predictor.
            double leverage = 0;
            for (int k = 0; k < Predictors.LEVELS; k++) {
                leverage = Math.max(leverage, Math.abs(row[k]) / scale.reach());
            }
            weights[i] = Math.pow(0.5, (predictors.size() - origin) / (double) halfLife) / (1 + leverage);
        }
        double mean = Arrays.stream(weights).average().orElse(1);
        Arrays.setAll(weights, i -> weights[i] / mean);
        return MedianRegression.solve(data, weights, Predictors.assumed(trust), scale.reach());
    }

    /** Too many are thinned by an irrational stride, since a whole one would always skip the same minutes. */
    private static int[] origins(Predictors predictors, int lead, int span) {
        int end = predictors.size() - lead;
        int first = Math.max(1, end - span);
        double share = (double) MAX_SAMPLES / Math.max(1, end - first);
        return IntStream.range(first, end)
                .filter(i -> share >= 1 || i * GOLDEN_RATIO - Math.floor(i * GOLDEN_RATIO) < share)
                .filter(i -> !Double.isNaN(predictors.observed(i) + predictors.observed(i + lead)))
                .toArray();
    }
}
