package dev.trimtab.scaler.predictive.spec;

import dev.trimtab.api.predictive.Fitting;
import dev.trimtab.api.predictive.StatusCondition;
import dev.trimtab.core.model.BadInput;
import dev.trimtab.core.model.Key;
import dev.trimtab.scaler.predictive.forecast.ChangePointConfig;
import dev.trimtab.scaler.predictive.forecast.Forecaster;
import dev.trimtab.scaler.predictive.forecast.Seasonality;
import dev.trimtab.scaler.predictive.publishing.PredictiveReason;
import dev.trimtab.scaler.predictive.publishing.Training;
import java.time.LocalTime;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;

/** Reads the settings of training, and decides who may bring an image: that amounts to running pods. */
public record Trainings(Set<String> customNamespaces) {
    public static final String FLAG = "--custom-fitting-namespaces";

    private static final Pattern STOCK_IMAGE =
            Pattern.compile("((index\\.)?docker\\.io/)?cyberagentoss/intelligent-hpa-fittingjob([:@].*)?");
    private static final Fitting.ChangePoints UNSET =
            new Fitting.ChangePoints(null, null, null, null, null, null, null);

    /** The minute follows from the name, which spreads trainings over the hour and survives a restart. */
    Training read(String field, Key key, Fitting fitting) {
        int hour = Objects.requireNonNullElse(
                fitting.executeOn, Training.DEFAULT.daily().getHour());
        if (hour < 0 || hour > 23) {
            throw new BadInput(field + ".executeOn must be between 0 and 23, not " + hour);
        }
        Seasonality seasonality =
                fitting.seasonality == null ? Seasonality.AUTO : Seasonality.valueOf(fitting.seasonality.name());
        return new Training(
                new Forecaster(
                        seasonality,
                        changePoints(field, Objects.requireNonNullElse(fitting.changePointDetectionConfig, UNSET))),
                LocalTime.of(hour, Math.floorMod(key.toString().hashCode(), 60)),
                allows(key.namespace()) ? ownImage(fitting) : "");
    }

    /** Whether it asks for an image that its namespace may not run. */
    boolean refuses(Key key, Fitting fitting) {
        return !ownImage(fitting).isEmpty() && !allows(key.namespace());
    }

    public static StatusCondition refusal(String namespace) {
        return StatusCondition.of(
                "CustomFitting",
                false,
                PredictiveReason.CUSTOM_FITTING_NOT_ALLOWED.code(),
                "The built-in forecaster is used in place of the fitting image, because " + FLAG + " does not list "
                        + namespace);
    }

    private boolean allows(String namespace) {
        return customNamespaces.contains(namespace) || customNamespaces.contains("*");
    }

    private static String ownImage(Fitting fitting) {
        String image = Objects.toString(fitting.image, "").strip();
        return STOCK_IMAGE.matcher(image).matches() ? "" : image;
    }

    private static ChangePointConfig changePoints(String field, Fitting.ChangePoints given) {
        ChangePointConfig usual = ChangePointConfig.DEFAULT;
        try {
            return new ChangePointConfig(
                    Objects.requireNonNullElse(given.percentageThreshold(), usual.percentageThreshold()),
                    Objects.requireNonNullElse(given.windowSize(), usual.windowSize()),
                    Objects.requireNonNullElse(given.trajectoryRows(), usual.trajectoryRows()),
                    Objects.requireNonNullElse(given.trajectoryFeatures(), usual.trajectoryFeatures()),
                    Objects.requireNonNullElse(given.testRows(), usual.testRows()),
                    Objects.requireNonNullElse(given.testFeatures(), usual.testFeatures()),
                    Objects.requireNonNullElse(given.lag(), usual.lag()));
        } catch (BadInput e) {
            throw new BadInput(field + ".changePointDetectionConfig." + e.getMessage(), e);
        }
    }
}
