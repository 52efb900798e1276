package dev.trimtab.runtime;

import dev.trimtab.cluster.Informer;
import dev.trimtab.cluster.Query;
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
    private final Informer<EstimatorObject> estimators;
    private final Registration.Offer offer;
    private volatile @Nullable PredictiveLeader leader;

    public PredictiveWiring(Services services, PredictiveConfig config) {
        this.services = services;
        this.config = config;
        this.estimators = services.cluster().watch(Query.all(Kinds.ESTIMATOR), EstimatorObject::read);
        this.offer = serve();
    }

    @Override
    public void lead() {
        PredictiveLeader leading = new PredictiveLeader(services, config, estimators, offer);
        leader = leading;
        leading.start();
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
        if (!config.externalMetrics() || services.config().observe()) {
            return new Registration.Offer.None("--external-metrics is false");
        }
        if (!services.config().https().reachable()) {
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
