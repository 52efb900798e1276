package dev.trimtab.scaler.predictive.forecast;

import dev.trimtab.core.model.BadInput;

/** The parameters of change-point detection, named as in an IHPA. Sizes and the lag count five-minute samples. */
public record ChangePointConfig(
        int percentageThreshold,
        int windowSize,
        int trajectoryRows,
        int trajectoryFeatures,
        int testRows,
        int testFeatures,
        int lag) {
    public static final ChangePointConfig DEFAULT = new ChangePointConfig(50, 100, 50, 5, 50, 5, 288);

    /** Throws {@link BadInput} that starts with the field's name. The upper limits bound the cost of a fit. */
    public ChangePointConfig {
        check("percentageThreshold", percentageThreshold, 99);
        check("windowSize", windowSize, 2016);
        check("trajectoryRows", trajectoryRows, 300);
        check("trajectoryFeatures", trajectoryFeatures, 50);
        check("testRows", testRows, 300);
        check("testFeatures", testFeatures, 50);
        check("lag", lag, 105_120);
    }

    private static void check(String field, int value, int most) {
        if (value < 1 || value > most) {
            throw new BadInput(field + " must be between 1 and " + most + ", not " + value);
        }
    }
}
