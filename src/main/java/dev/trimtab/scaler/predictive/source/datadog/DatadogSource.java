package dev.trimtab.scaler.predictive.source.datadog;

import com.google.common.collect.Comparators;
import dev.trimtab.scaler.predictive.forecast.Series;
import dev.trimtab.scaler.predictive.publishing.Knowledge;
import dev.trimtab.scaler.predictive.publishing.MetricSample;
import dev.trimtab.scaler.predictive.source.MetricSource;
import dev.trimtab.scaler.predictive.source.Subject;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** History and present values from Datadog, with one IHPA's keys. */
public record DatadogSource(Datadog site, DatadogKeys keys, String clusterUid) implements MetricSource {
    private static final Duration DAY = Duration.ofDays(1);
    private static final Duration MINUTE = Duration.ofMinutes(1);

    /** After so many days without a point, there is no older history worth the queries. */
    private static final int LONGEST_SILENCE = 3;

    /** A day at a time, newest first: Datadog averages longer ranges more coarsely. */
    @Override
    public Series history(Subject subject, Instant from, Instant now) {
        String query = DatadogQuery.of(subject, clusterUid, Knowledge.STEP);
        Map<Instant, Double> points = new HashMap<>();
        int silentDays = 0;
        for (Instant end = Knowledge.stepOf(now);
                end.isAfter(from) && silentDays < LONGEST_SILENCE;
                end = end.minus(DAY)) {
            Map<Instant, Double> day = site.query(keys, query, end.minus(DAY), end.minusSeconds(1));
            day.forEach(
                    (time, value) -> points.put(time, value / subject.metric().twinUnits()));
            silentDays = day.isEmpty() ? silentDays + 1 : 0;
        }
        return Series.averaging(points, Knowledge.STEP);
    }

    @Override
    public List<MetricSample> recent(Subject subject, Instant now) {
        List<MetricSample> readings = site
                .query(
                        keys,
                        DatadogQuery.of(subject, clusterUid, MINUTE),
                        Knowledge.stepOf(now).minus(Knowledge.STEP),
                        now)
                .entrySet()
                .stream()
                .map(point -> new MetricSample(
                        Comparators.min(point.getKey().plus(MINUTE), now),
                        point.getValue() / subject.metric().twinUnits()))
                .toList();
        // The running minute lacks the hosts that have not reported yet.
        return readings.size() > 1 && readings.getLast().time().equals(now)
                ? readings.subList(0, readings.size() - 1)
                : readings;
    }

    @Override
    public Duration delay() {
        return Duration.ofMinutes(5);
    }
}
