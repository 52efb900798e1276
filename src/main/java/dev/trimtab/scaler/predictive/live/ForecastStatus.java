package dev.trimtab.scaler.predictive.live;

import dev.trimtab.api.predictive.EstimatorStatus;
import dev.trimtab.api.predictive.IhpaStatus;
import dev.trimtab.api.predictive.StatusCondition;
import dev.trimtab.api.predictive.TrainingStatus;
import dev.trimtab.core.decision.CommonReason;
import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.model.Durations;
import dev.trimtab.core.model.Quantity;
import dev.trimtab.scaler.predictive.forecast.Fit;
import dev.trimtab.scaler.predictive.forecast.Forecast;
import dev.trimtab.scaler.predictive.forecast.Model;
import dev.trimtab.scaler.predictive.publishing.Basis;
import dev.trimtab.scaler.predictive.publishing.ForecastMetric;
import dev.trimtab.scaler.predictive.publishing.Knowledge;
import dev.trimtab.scaler.predictive.publishing.PredictiveReason;
import dev.trimtab.scaler.predictive.publishing.Publication;
import dev.trimtab.scaler.predictive.spec.Twin;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One forecast as statuses show it.
 *
 * @param readingExpires until when the latest reading counts as current
 * @param decision the policy's latest about it
 */
record ForecastStatus(
        Twin twin,
        Knowledge known,
        Instant readingExpires,
        @Nullable String trainingFailure,
        @Nullable Publication publication,
        Decision decision) {
    /** Far inside an HPA's tolerance, and it spares most writes of a steady metric. */
    private static final double NEGLIGIBLE = 0.005;

    static String percent(double share) {
        return String.format(Locale.ROOT, "%.1f%%", 100 * share);
    }

    /** Values that have hardly moved and are far from expiry are left as they were. */
    EstimatorStatus estimator(EstimatorStatus before, boolean measuresForHpa, Instant now, Duration validity) {
        Instant renewal = now.plus(validity.dividedBy(2));
        return new EstimatorStatus(
                forecast(before.forecast(), renewal),
                measuresForHpa ? measured(before.external(), now) : null,
                training(),
                List.of(ready(), available()));
    }

    IhpaStatus.MetricStatus summary() {
        return new IhpaStatus.MetricStatus(
                twin.metric().name(),
                twin.key().name(),
                publication != null,
                publication == null ? null : publication.replicas(),
                training());
    }

    StatusCondition ready() {
        if (publication != null) {
            return StatusCondition.of(
                    "ForecastReady", true, PredictiveReason.FORECAST_PUBLISHED.code(), "The forecast is published");
        }
        return trainingFailure == null
                ? StatusCondition.of("ForecastReady", false, decision.reason().code(), decision.message())
                : StatusCondition.of(
                        "ForecastReady",
                        false,
                        PredictiveReason.TRAINING_FAILED.code(),
                        "No forecast of " + twin.metric().name() + ": " + trainingFailure);
    }

    StatusCondition available() {
        Knowledge.Outage outage = known.outage();
        if (outage != null) {
            return StatusCondition.of(
                    "MetricsAvailable",
                    false,
                    PredictiveReason.METRIC_UNAVAILABLE.code(),
                    "Cannot read " + twin.metric().name() + ": " + outage.cause());
        }
        return known.latest() == null
                ? new StatusCondition(
                        "MetricsAvailable",
                        "Unknown",
                        CommonReason.WAITING.code(),
                        "The provider has not been asked yet",
                        null)
                : StatusCondition.of("MetricsAvailable", true, "MetricRead", "The provider gives current values");
    }

    private TrainingStatus training() {
        return switch (known.basis()) {
            case Basis.Trained(Model model, Instant time) ->
                new TrainingStatus(
                        seconds(time),
                        null,
                        percent(model.recentError()),
                        model.changePoint().map(ForecastStatus::seconds).orElse(null));
            case Basis.Lacking(Fit.TooShort history) ->
                new TrainingStatus(null, Durations.format(history.missing()), null, null);
            case Basis.Untrained _, Basis.Stored _ -> new TrainingStatus(null, null, null, null);
        };
    }

    private EstimatorStatus.@Nullable Published forecast(EstimatorStatus.@Nullable Published before, Instant renewal) {
        if (publication == null) {
            return null;
        }
        Forecast forecast = publication.forecast();
        EstimatorStatus.Published after = new EstimatorStatus.Published(
                text(forecast.value()),
                text(forecast.raw()),
                text(forecast.lower()),
                text(forecast.upper()),
                seconds(publication.expires()));
        return before != null
                        && near(before.value(), after.value())
                        && Instant.parse(before.expires()).isAfter(renewal)
                ? before
                : after;
    }

    private EstimatorStatus.Measured measured(EstimatorStatus.@Nullable Measured before, Instant now) {
        ForecastMetric metric = twin.metric();
        String value = known.current(now).map(reading -> text(reading.value())).orElse(null);
        EstimatorStatus.Measured after = new EstimatorStatus.Measured(
                metric.name(), metric.selector().toString(), value, value == null ? null : seconds(readingExpires));
        if (before == null
                || before.value() == null
                || !before.name().equals(after.name())
                || !before.selector().equals(after.selector())) {
            return after;
        }
        boolean notAskedYet = known.latest() == null && known.outage() == null;
        return notAskedYet
                        || (value != null
                                && near(before.value(), value)
                                && Instant.parse(String.valueOf(before.expires()))
                                        .isAfter(now.plus(Duration.between(now, readingExpires)
                                                .dividedBy(2))))
                ? before
                : after;
    }

    private String text(double value) {
        return twin.metric().inTwinUnits(value).toString();
    }

    private static boolean near(String before, String after) {
        double old = Quantity.parse(before).value().doubleValue();
        return Math.abs(Quantity.parse(after).value().doubleValue() - old) <= NEGLIGIBLE * Math.abs(old);
    }

    private static String seconds(Instant time) {
        return time.truncatedTo(ChronoUnit.SECONDS).toString();
    }
}
