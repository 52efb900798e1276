package dev.trimtab.scaler.predictive.forecast;

import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Random;
import java.util.function.DoubleUnaryOperator;

/** Made-up series that start on a Monday. A shape maps days since the start to a value. */
public final class Synthetic {
    public static final Instant MONDAY = Instant.parse("2025-01-06T00:00:00Z");
    public static final Duration STEP = Duration.ofMinutes(5);

    private Synthetic() {}

    /** The noise is a share of the value. */
    public static Series series(double days, double noise, DoubleUnaryOperator shape) {
        return series(STEP, days, noise, 1, shape);
    }

    public static Series series(Duration step, double days, double noise, long seed, DoubleUnaryOperator shape) {
        Random random = new Random(seed);
        double perDay = 86_400.0 / step.toSeconds();
        double[] values = new double[(int) Math.round(days * perDay)];
        Arrays.setAll(
                values, i -> Math.max(0, shape.applyAsDouble(i / perDay + 1e-9) * (1 + noise * random.nextGaussian())));
        return Series.of(MONDAY, step, values);
    }

    public static double daily(double day) {
        return 100 - 50 * Math.cos(2 * Math.PI * day);
    }

    public static double weekly(double day) {
        return daily(day) * (day % 7 >= 5 ? 0.4 : 1);
    }

    /** Five times the load from 09:00 to 09:30. */
    public static double rush(double day) {
        return day % 1 * 24 >= 9 && day % 1 * 24 < 9.5 ? 500 : 100;
    }

    public static DoubleUnaryOperator randomWalk(long seed) {
        Random random = new Random(seed);
        double[] level = {1000};
        return _ -> level[0] += 5 * random.nextGaussian();
    }

    public static Instant day(double day) {
        return MONDAY.plusSeconds(Math.round(day * 86_400));
    }
}
