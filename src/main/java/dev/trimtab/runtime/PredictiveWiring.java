package dev.trimtab.runtime;

import dev.trimtab.cluster.Informer;
import dev.trimtab.cluster.Query;
import dev.trimtab.cluster.Source;
import dev.trimtab.decision.Scaler;
import dev.trimtab.incumbent.Incumbents;
import dev.trimtab.predictive.ForecastCurve;
import dev.trimtab.predictive.live.PredictiveConfig;
import dev.trimtab.predictive.live.external.ExternalMetricsApi;
import dev.trimtab.predictive.live.external.Registration;
import dev.trimtab.predictive.live.objects.EstimatorObject;
import dev.trimtab.predictive.live.objects.Kinds;
import dev.trimtab.reporting.dashboard.ForecastCurves;
import dev.trimtab.serving.Access;
import dev.trimtab.serving.HttpsServer;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Every replica serves external metrics from the Estimators' statuses; the leader does the rest. */
public final class PredictiveWiring implements Wiring {
    private final Services services;
    private final PredictiveConfig config;
    private final Source incumbent;
    private final Informer<EstimatorObject> estimators;
    private final Registration.Offer offer;
    private volatile @Nullable PredictiveLeader leader;

    public PredictiveWiring(Services services, PredictiveConfig config) {
        Incumbents incumbents = services.incumbents().get();
        this.incumbent = services.config().acts(Scaler.PREDICTIVE)
                ? () -> incumbents.waitingFor().or(() -> incumbents.of(Scaler.PREDICTIVE))
                : Optional::empty;
        this.services = services.with(services.writes().under(incumbent::waitingFor), services.coordination());
        this.config = config;
        this.estimators = services.cluster().watch(Query.all(Kinds.ESTIMATOR), EstimatorObject::read);
        this.offer = serve();
    }

    @Override
    public void lead() {
        PredictiveLeader leading = new PredictiveLeader(services, config, estimators, offer, incumbent);
        leader = leading;
        leading.start();
        if (services.config().acts(Scaler.PREDICTIVE)) {
            services.reportStandingDown(
                    Scaler.PREDICTIVE, () -> services.incumbents().get().of(Scaler.PREDICTIVE));
        }
        services.dashboard()
                .drawForecastsFrom(workload -> leading
                        .forecasts()
                        .curves(workload, services.clock().instant())
                        .stream()
                        .map(PredictiveWiring::chart)
                        .toList());
    }

    @Override
    public Optional<String> notServing() {
        return offer instanceof Registration.Offer.Serving && !estimators.absent()
                ? estimators.waitingFor()
                : Optional.empty();
    }

    @Override
    public void stop() {
        Optional.ofNullable(leader).ifPresent(PredictiveLeader::stop);
    }

    private Registration.Offer serve() {
        if (!config.externalMetrics() || !services.config().acts(Scaler.PREDICTIVE)) {
            return new Registration.Offer.None("--external-metrics is false");
        }
        if (!services.reachable()) {
            return new Registration.Offer.None("Trimtab runs outside the cluster without --external-host");
        }
        HttpsServer https = services.https().get();
        new ExternalMetricsApi(
                        estimators, new Access(services.cluster().api(), https::clientAuthentication), services.clock())
                .addTo(https.router());
        return new Registration.Offer.Serving(https);
    }

    private static ForecastCurves.Curve chart(ForecastCurve curve) {
        return new ForecastCurves.Curve(
                curve.metric().name(),
                Stream.concat(
                                curve.actuals().stream()
                                        .map(past -> new ForecastCurves.Point(
                                                past.time().getEpochSecond(), past.value(), null, null, null)),
                                curve.ahead().stream()
                                        .map(next -> new ForecastCurves.Point(
                                                next.time().getEpochSecond(),
                                                null,
                                                next.value(),
                                                next.lower(),
                                                next.upper())))
                        .toList());
    }
}
