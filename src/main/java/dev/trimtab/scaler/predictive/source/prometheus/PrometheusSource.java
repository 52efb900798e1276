package dev.trimtab.scaler.predictive.source.prometheus;

import com.google.common.collect.Comparators;
import dev.trimtab.platform.prometheus.Prometheus;
import dev.trimtab.platform.prometheus.Totals;
import dev.trimtab.scaler.predictive.forecast.Series;
import dev.trimtab.scaler.predictive.publishing.Knowledge;
import dev.trimtab.scaler.predictive.publishing.MetricSample;
import dev.trimtab.scaler.predictive.source.MetricSource;
import dev.trimtab.scaler.predictive.source.Subject;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** History and present values from Prometheus. */
public final class PrometheusSource implements MetricSource {
    private static final Duration FINE_STEP = Duration.ofSeconds(15);
    private static final Duration LONGEST_POLL = Duration.ofSeconds(20);

    private final Prometheus patient;
    private final Prometheus prompt;

    public PrometheusSource(Prometheus.Config config) {
        patient = new Prometheus(config);
        prompt = new Prometheus(new Prometheus.Config(
                config.address(),
                config.credentials(),
                config.trust(),
                Comparators.min(config.timeout(), LONGEST_POLL),
                config.headers()));
    }

    @Override
    public Series history(Subject subject, Instant from, Instant now) {
        Instant start = Knowledge.stepOf(from);
        Totals totals = new Totals(start, now, Knowledge.STEP);
        patient.range(PrometheusQuery.of(subject), start, now, Knowledge.STEP, totals::add);
        // A sample stands for the step that ends at its time.
        return Series.of(start.minus(Knowledge.STEP), Knowledge.STEP, totals.values())
                .trimmed();
    }

    @Override
    public List<MetricSample> recent(Subject subject, Instant now) {
        Instant start = Knowledge.stepOf(now).minus(Knowledge.STEP);
        Totals totals = new Totals(start, now, FINE_STEP);
        prompt.range(PrometheusQuery.of(subject), start, now, FINE_STEP, totals::add);
        return totals.samples()
                .map(sample -> new MetricSample(sample.time(), sample.value()))
                .toList();
    }

    @Override
    public Duration delay() {
        return Duration.ofMinutes(2);
    }
}
