package dev.trimtab.scaler.predictive.source.embedded;

import dev.trimtab.scaler.predictive.forecast.Series;
import dev.trimtab.scaler.predictive.publishing.Knowledge;
import dev.trimtab.scaler.predictive.publishing.MetricSample;
import java.time.Duration;
import java.time.Instant;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.stream.Stream;

/** The means of the five-minute steps that have not been saved yet. */
final class Recording {
    private Series unsaved = Series.empty(Knowledge.STEP);
    private Instant step = Instant.EPOCH;
    private DoubleSummaryStatistics inStep = new DoubleSummaryStatistics();
    private List<MetricSample> recent = List.of();

    synchronized void add(Instant time, double value, Duration kept) {
        if (!Knowledge.stepOf(time).equals(step)) {
            step = Knowledge.stepOf(time);
            inStep = new DoubleSummaryStatistics();
        }
        inStep.accept(value);
        unsaved = unsaved.merge(Series.of(step, Knowledge.STEP, inStep.getAverage()))
                .from(time.minus(kept));
        Instant start = step;
        Stream<MetricSample> earlier = recent.stream()
                .filter(reading ->
                        !reading.time().isAfter(start) && reading.time().isAfter(start.minus(Knowledge.STEP)));
        // A reading stands for the span that ends at its time, so it lies just inside its step.
        recent = Stream.concat(earlier, Stream.of(new MetricSample(time.plusMillis(1), inStep.getAverage())))
                .toList();
    }

    synchronized Series unsaved() {
        return unsaved;
    }

    synchronized List<MetricSample> recent() {
        return recent;
    }

    /** The last step of what was saved may have gone on since, so it is kept. */
    synchronized void saved(Series written) {
        unsaved = unsaved.from(written.end());
    }
}
