package dev.trimtab.predictive.source.prometheus;

import com.google.common.collect.Comparators;
import dev.trimtab.predictive.Knowledge;
import dev.trimtab.predictive.Reading;
import dev.trimtab.predictive.forecast.Series;
import dev.trimtab.predictive.source.MetricSource;
import dev.trimtab.predictive.source.Subject;
import dev.trimtab.prometheus.Prometheus;
import dev.trimtab.prometheus.QueryFailure;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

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
        return Knowledge.steps(
                readings(patient.range(PrometheusQuery.of(subject), Knowledge.stepOf(from), now, Knowledge.STEP)));
    }

    @Override
    public List<Reading> recent(Subject subject, Instant now) {
        return readings(
                prompt.range(PrometheusQuery.of(subject), Knowledge.stepOf(now).minus(Knowledge.STEP), now, FINE_STEP));
    }

    @Override
    public Duration delay() {
        return Duration.ofMinutes(2);
    }

    private static List<Reading> readings(Prometheus.Result result) {
        if (!result.warnings().isEmpty()) {
            // Part of a total reads as a fall in demand.
            throw new QueryFailure("Prometheus warns that its answer may be partial: "
                    + result.warnings().getFirst());
        }
        Map<Instant, Double> totals = new TreeMap<>();
        result.series()
                .forEach(series ->
                        series.samples().forEach(sample -> totals.merge(sample.time(), sample.value(), Double::sum)));
        return totals.entrySet().stream()
                .map(total -> new Reading(total.getKey(), total.getValue()))
                .filter(reading -> Double.isFinite(reading.value()))
                .toList();
    }
}
