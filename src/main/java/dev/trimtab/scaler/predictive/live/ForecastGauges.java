package dev.trimtab.scaler.predictive.live;

import com.google.common.collect.ObjectArrays;
import dev.trimtab.core.model.Key;
import dev.trimtab.platform.reporting.Gauges;
import dev.trimtab.platform.reporting.MetricsRoute;
import dev.trimtab.scaler.predictive.publishing.Estimation;
import dev.trimtab.scaler.predictive.publishing.MetricSample;
import dev.trimtab.scaler.predictive.publishing.Publication;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Each forecast against its metric, in cores, bytes or the metric's own unit. What is not known reads NaN. */
public final class ForecastGauges {
    private final Gauges actual;
    private final Gauges forecast;
    private final Gauges replicas;

    public ForecastGauges(MeterRegistry metrics) {
        actual = new Gauges(metrics, "trimtab.forecast.actual", "The latest value of a metric that is forecast");
        forecast = new Gauges(metrics, "trimtab.forecast.value", "The highest forecast from now to the gap ahead");
        replicas = new Gauges(metrics, "trimtab.forecast.replicas", "The replicas that the forecast needs");
    }

    void set(Estimation estimation, Optional<MetricSample> reading, @Nullable Publication publication) {
        String type = switch (estimation.metric().type()) {
            case CPU -> "cpu";
            case MEMORY -> "memory";
            case EXTERNAL -> MetricsRoute.GUARDED;
        };
        String[] labels = ObjectArrays.concat(
                labels(estimation.key()), new String[] {MetricsRoute.METRIC_TYPE, type}, String.class);
        actual.set(reading.map(MetricSample::value).orElse(Double.NaN), labels);
        forecast.set(publication == null ? Double.NaN : publication.forecast().value(), labels);
        replicas.set(publication == null ? Double.NaN : publication.replicas(), labels);
    }

    void drop(Key estimator) {
        List.of(actual, forecast, replicas).forEach(gauges -> gauges.drop(labels(estimator)));
    }

    private static String[] labels(Key estimator) {
        return new String[] {"namespace", estimator.namespace(), "estimator", estimator.name()};
    }
}
