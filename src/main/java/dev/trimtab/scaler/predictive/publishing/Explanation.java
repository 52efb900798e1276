package dev.trimtab.scaler.predictive.publishing;

import dev.trimtab.core.coordination.Brakes;
import dev.trimtab.core.decision.Action;
import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.decision.Reason;
import dev.trimtab.core.decision.Scaler;
import dev.trimtab.core.model.Durations;
import dev.trimtab.scaler.predictive.forecast.Fit;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Puts one forecast into a Decision. It is an action when the replicas that it needs change, and otherwise a hold. */
public record Explanation(ForecastPlan plan, Estimation estimation, Knowledge known, Instant now) {
    private static final int FACT_DIGITS = 6;

    /** The brake is the one that kept the value from falling, if one did. */
    public Decision of(@Nullable Publication before, @Nullable Publication after, Brakes.@Nullable Brake brake) {
        Decision decision = (after == null ? unpublished() : published(before, after, brake))
                .onTopic(estimation.key().name());
        ForecastPlan.Scaling scaling = plan.scaling();
        Decision measured = known.current(now)
                .map(reading -> decision.with("actual", plain(reading.value())))
                .orElse(decision);
        Decision whole = after == null
                ? measured
                : measured.with("forecast", plain(after.forecast().value()))
                        .with("lower", plain(after.forecast().lower()))
                        .with("upper", plain(after.forecast().upper()))
                        .with("replicas", after.replicas());
        return scaling == null ? whole : whole.about(scaling.target());
    }

    private Decision published(@Nullable Publication before, Publication after, Brakes.@Nullable Brake brake) {
        Knowledge.Outage outage = known.outage();
        if (before == null || before.replicas() != after.replicas()) {
            return Decision.of(
                    now,
                    Scaler.PREDICTIVE,
                    plan.source(),
                    Action.FORECAST,
                    PredictiveReason.FORECAST_PUBLISHED,
                    sentence(after));
        }
        if (outage != null) {
            Instant ends = outage.since().plus(Publication.LONGEST_HOLD);
            return ends.isAfter(now)
                    ? unavailable(outage, "its forecast does not fall").until(ends)
                    : unavailable(outage, "its forecast follows the profile alone");
        }
        return brake == null
                ? hold(PredictiveReason.FORECAST_STEADY, sentence(after))
                : hold(brake.reason(), "The forecast of " + name() + " does not fall. " + brake.message());
    }

    private Decision unpublished() {
        Knowledge.Outage outage = known.outage();
        return switch (known.basis()) {
            case Basis.Lacking(Fit.TooShort history) ->
                hold(
                                PredictiveReason.NOT_ENOUGH_HISTORY,
                                "No forecast of " + name() + " yet: it needs " + Durations.format(history.needed())
                                        + " of history, and " + Durations.format(history.missing())
                                        + " is missing. The measured metrics decide alone")
                        .asEvent();
            case Basis.Stored _
            when !estimation.training().builtIn() ->
                hold(
                                PredictiveReason.AWAITING_FITTING_JOB,
                                "No forecast of " + name()
                                        + ": the fitting job has written none that covers the present")
                        .asEvent();
            default ->
                outage == null
                        ? hold(
                                PredictiveReason.TRAINING,
                                "No forecast of " + name() + " yet: its history has not been read")
                        : unavailable(outage, "there is no forecast");
        };
    }

    private String sentence(Publication publication) {
        ForecastMetric metric = estimation.metric();
        int replicas = publication.replicas();
        return name() + " is expected to reach "
                + metric.describe(publication.forecast().value()) + " within " + Durations.format(estimation.gap())
                + known.current(now)
                        .map(reading -> " (now " + metric.describe(reading.value()) + ")")
                        .orElse("")
                + (replicas == 0 ? "" : ", which takes " + replicas + (replicas == 1 ? " replica" : " replicas"));
    }

    private Decision unavailable(Knowledge.Outage outage, String consequence) {
        return hold(
                        PredictiveReason.METRIC_UNAVAILABLE,
                        "Cannot read " + name() + ", so " + consequence + ": " + outage.cause())
                .asWarning();
    }

    private Decision hold(Reason reason, String message) {
        return Decision.hold(now, Scaler.PREDICTIVE, plan.source(), reason, message);
    }

    private String name() {
        return estimation.metric().name();
    }

    private static String plain(double value) {
        return ForecastMetric.digits(value, FACT_DIGITS);
    }
}
