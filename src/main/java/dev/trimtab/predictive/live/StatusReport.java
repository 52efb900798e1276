package dev.trimtab.predictive.live;

import dev.trimtab.api.predictive.IhpaStatus;
import dev.trimtab.api.predictive.StatusCondition;
import dev.trimtab.cluster.decode.Json;
import dev.trimtab.model.Key;
import dev.trimtab.model.Quantity;
import dev.trimtab.predictive.Metric;
import dev.trimtab.predictive.Publication;
import dev.trimtab.predictive.Verdict;
import dev.trimtab.predictive.forecast.Forecast;
import dev.trimtab.predictive.live.external.Route;
import dev.trimtab.predictive.live.objects.Ihpa;
import dev.trimtab.predictive.live.objects.Kinds;
import dev.trimtab.predictive.live.objects.Order;
import dev.trimtab.predictive.live.objects.Orders;
import dev.trimtab.predictive.live.objects.Statuses;
import dev.trimtab.predictive.live.objects.Trainings;
import dev.trimtab.predictive.live.objects.Twin;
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
public final class StatusReport {
    /** What an earlier leader published is taken over even somewhat late, so that a restart lowers nothing. */
    private static final Duration LATEST_TAKEOVER = Duration.ofMinutes(30);

    private final Orders orders;
    private final Forecasts forecasts;
    private final Steerer steerer;
    private final Statuses statuses;
    private final Duration validity;

    public StatusReport(Orders orders, Forecasts forecasts, Steerer steerer, Statuses statuses, Duration validity) {
        this.orders = orders;
        this.forecasts = forecasts;
        this.steerer = steerer;
        this.statuses = statuses;
        this.validity = validity;
    }

    /** The last leader's verdict, as far as the Estimators show it. */
    Verdict inherited(Order order, Instant now) {
        Map<Key, Publication> published = new HashMap<>();
        for (Twin twin : order.twins()) {
            ToDoubleFunction<String> plain = text -> Math.max(
                    0,
                    Quantity.parse(text).value().doubleValue() / twin.metric().twinUnits());
            orders.estimatorOf(order, twin)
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
        return new Verdict(published, 0, null, List.of());
    }

    /** Returns false if a write should be tried again. */
    boolean write(Order order, Verdict verdict, Instant now) {
        List<ForecastStatus> views = new ArrayList<>();
        boolean written = true;
        for (Twin twin : order.twins()) {
            ForecastStatus view = new ForecastStatus(
                    twin,
                    forecasts.knowledge(order, twin, now),
                    forecasts.track(order, twin).map(track -> track.expires).orElse(now),
                    forecasts
                            .track(order, twin)
                            .map(track -> track.trainingFailure)
                            .orElse(null),
                    verdict.published().get(twin.key()),
                    verdict.decisions().get(views.size()));
            views.add(view);
            boolean measuresForHpa =
                    order.plan().scaling() != null && twin.metric().type() == Metric.Type.EXTERNAL;
            written &= orders.estimatorOf(order, twin)
                    .map(estimator -> statuses.write(
                            Kinds.ESTIMATOR,
                            estimator.header().ref(),
                            Json.tree(estimator.status()),
                            view.estimator(estimator.status(), measuresForHpa, now, validity),
                            now))
                    .orElse(true);
        }
        boolean summed = orders.ihpa(order.source().id())
                .filter(ihpa -> ihpa.order().equals(order))
                .flatMap(ihpa -> steerer.reconciled(ihpa)
                        .map(reconciled -> statuses.write(
                                Kinds.IHPA,
                                order.source(),
                                ihpa.status(),
                                summary(ihpa, reconciled, verdict, views),
                                now)))
                .orElse(true);
        return written && summed;
    }

    private IhpaStatus summary(Ihpa ihpa, StatusCondition reconciled, Verdict verdict, List<ForecastStatus> views) {
        List<StatusCondition> conditions = new ArrayList<>(List.of(reconciled));
        conditions.add(worst(views, ForecastStatus::ready)
                .orElse(StatusCondition.of(
                        "ForecastReady",
                        false,
                        "NothingToForecast",
                        "Only cpu, memory and External metrics are forecast")));
        worst(views, ForecastStatus::available).ifPresent(conditions::add);
        steerer.withoutTarget(ihpa).ifPresent(conditions::add);
        if (ihpa.imageRefused()) {
            conditions.add(Trainings.refusal(ihpa.header().key().namespace()));
        }
        return new IhpaStatus(
                ihpa.generation(),
                steerer.route().map(Route::label).orElse(null),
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
