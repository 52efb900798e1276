package dev.trimtab.scaler.predictive.forecast;

import java.time.Duration;

/**
 * The forecasts for one lead from every origin of a series: the regression and five other candidates, weighted by
 * the errors that were known at the origin. So it is its own running backtest, and that also gives the band.
 */
final class Blend {
    private static final int CANDIDATES = 6;
    private static final int REGRESSION = 0;
    private static final int LAST_VALUE = 1;
    private static final int HOUR_MEDIAN = 2;
    private static final int LAST_ALONG_PROFILE = 3;
    private static final int SEASONAL = 4;
    private static final int WITHOUT_WEEK = 5;
    private static final double REGRESSION_PREFERENCE = 4;
    private static final Duration ERROR_MEMORY = Duration.ofHours(3);
    private static final Duration BAND_MEMORY = Duration.ofDays(2);
    private static final int MAX_BAND_POINTS = 1440;
    private static final double TINY = 1e-12;

    private final Predictors predictors;
    private final int lead;
    private final int bandPoints;
    private final double[] values;
    private final double[] spreads;

    Blend(Series series, Predictors predictors, double[] coefficients, int lead, SeriesScale scale) {
        this.predictors = predictors;
        this.lead = lead;
        bandPoints = Math.clamp(series.steps(BAND_MEMORY), 100, MAX_BAND_POINTS);
        int memory = Math.max(24, series.steps(ERROR_MEMORY));
        values = new double[predictors.size()];
        spreads = new double[predictors.size()];
        double[][] pending = new double[lead][CANDIDATES];
        double[] errors = new double[CANDIDATES];
        double[] row = new double[Predictors.COUNT];
        double recentMiss = 0;
        double usualMiss = 0;
        int scored = 0;
        for (int origin = 0; origin < values.length; origin++) {
            double[] candidates = pending[origin % lead];
            double actual = predictors.observed(origin);
            if (origin >= lead && !Double.isNaN(actual) && !Double.isNaN(predictors.observed(origin - lead))) {
                scored++;
                score(candidates, actual, errors, 1.0 / Math.min(scored, memory), scale.reach());
                double miss = Math.min(Math.abs(actual - values[origin - lead]), 10 * scale.reach())
                        / noiseAt(values[origin - lead]);
                recentMiss += (miss - recentMiss) / Math.min(scored, memory);
                usualMiss += (miss - usualMiss) / Math.min(scored, bandPoints);
            }
            predictors.fill(row, origin, lead);
            propose(candidates, origin, row, coefficients);
            values[origin] = combine(candidates, errors, Math.abs(Predictors.seasonalChange(row, coefficients)));
            spreads[origin] = (0.7 * recentMiss + 0.3 * usualMiss) * noiseAt(values[origin]);
        }
    }

    /** Errors grow with load, for counts of requests as its square root. */
    private static double noiseAt(double value) {
        return Math.sqrt(value + 0.1);
    }

    private void propose(double[] candidates, int origin, double[] row, double[] coefficients) {
        double change = 0;
        for (int k = 0; k < row.length; k++) {
            change += row[k] * coefficients[k];
        }
        candidates[REGRESSION] = Math.max(0, predictors.last(origin) + change);
        candidates[WITHOUT_WEEK] = candidates[REGRESSION] - Predictors.weeklyChange(row, coefficients);
        candidates[LAST_VALUE] = predictors.last(origin);
        candidates[HOUR_MEDIAN] = predictors.hourMedian(origin, lead);
        candidates[LAST_ALONG_PROFILE] = predictors.lastAlongProfile(origin, lead);
        candidates[SEASONAL] = predictors.seasonalCaughtUp(origin, lead);
    }

    /** A spike that every candidate missed says nothing about them, so the shared part of its error is capped. */
    private static void score(double[] candidates, double actual, double[] errors, double rate, double reach) {
        double least = Double.MAX_VALUE;
        for (double candidate : candidates) {
            least = Math.min(least, Math.abs(actual - candidate));
        }
        double shared = Math.max(0, least - reach);
        for (int c = 0; c < CANDIDATES; c++) {
            errors[c] += rate * (Math.abs(actual - candidates[c]) - shared - errors[c]);
        }
    }

    private static double combine(double[] candidates, double[] errors, double seasonalChange) {
        double sum = 0;
        double weights = 0;
        for (int c = 0; c < CANDIDATES; c++) {
            // A quiet morning flatters the candidates that cannot see the rush coming.
            boolean blind = c == LAST_VALUE || c == HOUR_MEDIAN;
            double ratio = (errors[REGRESSION] + TINY) / (Math.max(errors[c], blind ? seasonalChange / 2 : 0) + TINY);
            double fifth = ratio * ratio * ratio * ratio * ratio;
            double weight = c == REGRESSION ? REGRESSION_PREFERENCE : fifth * fifth;
            sum += weight * (candidates[c] - candidates[REGRESSION]);
            weights += weight;
        }
        return Math.max(0, candidates[REGRESSION] + sum / weights);
    }

    int lead() {
        return lead;
    }

    double value(int origin) {
        return values[origin];
    }

    /** How far the 10th and 90th percentiles lie from the value: those of past errors, at today's size of error. */
    double[] band(int origin) {
        int first = Math.max(0, origin - lead - bandPoints + 1);
        double[] misses = new double[Math.max(0, origin - lead + 1 - first)];
        for (int i = 0; i < misses.length; i++) {
            int from = first + i;
            boolean scored = spreads[from] > 0 && !Double.isNaN(predictors.observed(from));
            misses[i] = scored ? (predictors.observed(from + lead) - values[from]) / spreads[from] : Double.NaN;
        }
        double[] band = Smoothing.quantiles(misses, 0.1, 0.9);
        return new double[] {Math.min(0, band[0]) * spreads[origin], Math.max(0, band[1]) * spreads[origin]};
    }

    /** The WAPE of the forecasts for the last so many points. */
    double error(int points) {
        double missed = 0;
        double total = 0;
        for (int i = Math.max(lead, values.length - points); i < values.length; i++) {
            if (!Double.isNaN(predictors.observed(i))) {
                missed += Math.abs(predictors.observed(i) - values[i - lead]);
                total += Math.abs(predictors.observed(i));
            }
        }
        return total > 0 ? missed / total : 0;
    }
}
