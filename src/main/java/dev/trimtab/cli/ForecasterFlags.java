package dev.trimtab.cli;

import com.google.common.base.CaseFormat;
import dev.trimtab.core.model.BadInput;
import dev.trimtab.scaler.predictive.forecast.ChangePointConfig;
import dev.trimtab.scaler.predictive.forecast.Forecaster;
import dev.trimtab.scaler.predictive.forecast.Seasonality;
import io.quarkus.runtime.annotations.RegisterForReflection;
import picocli.CommandLine.Option;

/** The settings of an IHPA's {@code fittingJob}, as flags. */
@RegisterForReflection
final class ForecasterFlags {
    @Option(
            names = "--seasonality",
            paramLabel = "auto|daily|weekly|yearly",
            description = "Which cycles the profile follows.")
    Seasonality seasonality = Seasonality.AUTO;

    @Option(
            names = "--percentage-threshold",
            paramLabel = "N",
            description = "A change point needs a score over N/100.")
    int percentageThreshold = ChangePointConfig.DEFAULT.percentageThreshold();

    @Option(names = "--window-size", paramLabel = "N", description = "Five-minute samples in each window.")
    int windowSize = ChangePointConfig.DEFAULT.windowSize();

    @Option(names = "--trajectory-rows", paramLabel = "N", description = "Windows in the earlier matrix.")
    int trajectoryRows = ChangePointConfig.DEFAULT.trajectoryRows();

    @Option(
            names = "--trajectory-features",
            paramLabel = "N",
            description = "Singular vectors kept of the earlier matrix.")
    int trajectoryFeatures = ChangePointConfig.DEFAULT.trajectoryFeatures();

    @Option(names = "--test-rows", paramLabel = "N", description = "Windows in the later matrix.")
    int testRows = ChangePointConfig.DEFAULT.testRows();

    @Option(names = "--test-features", paramLabel = "N", description = "Singular vectors kept of the later matrix.")
    int testFeatures = ChangePointConfig.DEFAULT.testFeatures();

    @Option(names = "--lag", paramLabel = "N", description = "Five-minute samples between the two matrices.")
    int lag = ChangePointConfig.DEFAULT.lag();

    Forecaster forecaster() {
        try {
            return new Forecaster(
                    seasonality,
                    new ChangePointConfig(
                            percentageThreshold,
                            windowSize,
                            trajectoryRows,
                            trajectoryFeatures,
                            testRows,
                            testFeatures,
                            lag));
        } catch (BadInput e) {
            // The message starts with the field's name, which is the flag's in camel case.
            throw new BadInput(
                    "--" + CaseFormat.LOWER_CAMEL.to(CaseFormat.LOWER_HYPHEN, String.valueOf(e.getMessage())), e);
        }
    }
}
