package dev.trimtab.scaler.predictive.live;

import dev.trimtab.platform.prometheus.QueryFailure;
import dev.trimtab.scaler.predictive.source.MetricSource;
import dev.trimtab.scaler.predictive.source.datadog.Datadog;
import dev.trimtab.scaler.predictive.source.datadog.DatadogSource;
import dev.trimtab.scaler.predictive.source.datadog.KeyStore;
import dev.trimtab.scaler.predictive.source.embedded.EmbeddedSource;
import dev.trimtab.scaler.predictive.source.prometheus.PrometheusSource;
import dev.trimtab.scaler.predictive.spec.ForecastRequest;
import dev.trimtab.scaler.predictive.spec.Provider;
import java.time.InstantSource;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The provider behind each order. Addresses come from flags alone. */
public final class Sources {
    private final @Nullable PrometheusSource prometheus;
    private final @Nullable Datadog datadog;
    private final EmbeddedSource embedded;
    private final KeyStore keys;
    private final Supplier<String> clusterUid;

    public Sources(
            PredictiveConfig config,
            EmbeddedSource embedded,
            KeyStore keys,
            Supplier<String> clusterUid,
            InstantSource clock) {
        this.prometheus = config.prometheus() == null ? null : new PrometheusSource(config.prometheus());
        this.datadog = config.datadog() == null ? null : new Datadog(config.datadog(), clock);
        this.embedded = embedded;
        this.keys = keys;
        this.clusterUid = clusterUid;
    }

    /** Throws {@link QueryFailure}. */
    MetricSource of(ForecastRequest request) {
        return switch (request.provider()) {
            case Provider.Embedded _ -> embedded;
            case Provider.Prometheus _ -> configured(prometheus, "--prometheus-url");
            case Provider.Datadog declared -> datadog(request, declared);
        };
    }

    DatadogSource datadog(ForecastRequest request, Provider.Datadog declared) {
        return new DatadogSource(
                configured(datadog, "--datadog-url"),
                keys.of(request.source().key().namespace(), declared.keys()),
                clusterUid.get());
    }

    private static <T> T configured(@Nullable T source, String flag) {
        if (source == null) {
            throw new QueryFailure("Trimtab was started without " + flag);
        }
        return source;
    }
}
