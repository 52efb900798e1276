package dev.trimtab.scaler.predictive.live;

import dev.trimtab.api.predictive.IhpaStatus;
import dev.trimtab.api.predictive.StatusCondition;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Quantity;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.scaler.predictive.forecast.Forecast;
import dev.trimtab.scaler.predictive.live.external.Route;
import dev.trimtab.scaler.predictive.live.objects.ForecastRequests;
import dev.trimtab.scaler.predictive.live.objects.ForecastStatusWriter;
import dev.trimtab.scaler.predictive.publishing.ForecastMetric;
import dev.trimtab.scaler.predictive.publishing.ForecastResult;
import dev.trimtab.scaler.predictive.publishing.Publication;
import dev.trimtab.scaler.predictive.spec.ForecastRequest;
import dev.trimtab.scaler.predictive.spec.Ihpa;
import dev.trimtab.scaler.predictive.spec.PredictiveKinds;
import dev.trimtab.scaler.predictive.spec.Trainings;
import dev.trimtab.scaler.predictive.spec.Twin;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;

/** Writes what a verdict says into the statuses of an order's objects. */
public record StatusReport(
        ForecastRequests requests,
        Forecasts forecasts,
        GeneratedHpas hpas,
        ForecastStatusWriter statuses,
        Duration validity) {
    /** What an earlier leader published is taken over even somewhat late, so that a restart lowers nothing. */
    private static final Duration LATEST_TAKEOVER = Duration.ofMinutes(30);

    /** The last leader's verdict, as far as the Estimators show it. */
    ForecastResult inherited(ForecastRequest request, Instant now) {
        Map<Key, Publication> published = new HashMap<>();
        for (Twin twin : request.twins()) {
            ToDoubleFunction<String> plain = text -> Math.max(
                    0,
                    Quantity.parse(text).value().doubleValue() / twin.metric().twinUnits());
            requests.estimatorOf(request, twin)
                    .map(estimator -> estimator.status().forecast())
                    .filter(last ->
                            Instant.parse(last.expires()).plus(LATEST_TAKEOVER).isAfter(now))
                    .map(last -> new Forecast(
                            now,
                            plain.applyAsDouble(last.value()),
                            plain.applyAsDouble(last.lower()),
                            plain.applyAsDouble(last.upper()),
                            plain.applyAsDouble(last.raw())))
                    .ifPresent(forecast -> published.put(twin.key(), new Publication(forecast, 0, now.plus(validity))));
        }
        return new ForecastResult(published, 0, null, List.of());
    }

    /** Returns false if a write should be tried again. */
    boolean write(ForecastRequest request, ForecastResult verdict, Instant now) {
        List<ForecastStatus> views = new ArrayList<>();
        boolean written = true;
        for (Twin twin : request.twins()) {
            ForecastStatus view = new ForecastStatus(
                    twin,
                    forecasts.knowledge(request, twin, now),
                    forecasts.track(request, twin).map(track -> track.expires).orElse(now),
                    forecasts
                            .track(request, twin)
                            .map(track -> track.trainingFailure)
                            .orElse(null),
                    verdict.published().get(twin.key()),
                    verdict.decisions().get(views.size()));
            views.add(view);
            boolean measuresForHpa =
                    request.plan().scaling() != null && twin.metric().type() == ForecastMetric.Type.EXTERNAL;
            written &= requests.estimatorOf(request, twin)
                    .map(estimator -> statuses.write(
                            PredictiveKinds.ESTIMATOR,
                            estimator.header().ref(),
                            Json.tree(estimator.status()),
                            view.estimator(estimator.status(), measuresForHpa, now, validity),
                            now))
                    .orElse(true);
        }
        boolean summed = requests.ihpa(request.source().id())
                .filter(ihpa -> ihpa.request().equals(request))
                .flatMap(ihpa -> hpas.reconciled(ihpa)
                        .map(reconciled -> statuses.write(
                                PredictiveKinds.IHPA,
                                request.source(),
                                ihpa.status(),
                                summary(ihpa, reconciled, verdict, views),
                                now)))
                .orElse(true);
        return written && summed;
    }

    private IhpaStatus summary(
            Ihpa ihpa, StatusCondition reconciled, ForecastResult verdict, List<ForecastStatus> views) {
        List<StatusCondition> conditions = new ArrayList<>(List.of(reconciled));
        conditions.add(worst(views, ForecastStatus::ready)
                .orElse(StatusCondition.of(
                        "ForecastReady",
                        false,
                        "NothingToForecast",
                        "Only cpu, memory and External metrics are forecast")));
        worst(views, ForecastStatus::available).ifPresent(conditions::add);
        hpas.withoutTarget(ihpa).ifPresent(conditions::add);
        if (ihpa.imageRefused()) {
            conditions.add(Trainings.refusal(ihpa.header().key().namespace()));
        }
        return new IhpaStatus(
                ihpa.generation(),
                hpas.route().map(Route::label).orElse(null),
                verdict.published().isEmpty() ? null : verdict.minReplicas(),
                views.stream().map(ForecastStatus::summary).toList(),
                conditions);
    }

    private static Optional<StatusCondition> worst(
            List<ForecastStatus> views, Function<ForecastStatus, StatusCondition> condition) {
        return views.stream()
                .map(condition)
                .min(Comparator.comparingInt(
                        each -> List.of("False", "Unknown", "True").indexOf(each.status())));
    }
}
