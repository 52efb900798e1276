package dev.trimtab.scaler.predictive.source;

import dev.trimtab.scaler.predictive.forecast.Series;
import dev.trimtab.scaler.predictive.publishing.MetricSample;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** One provider. Each call blocks, and throws {@link dev.trimtab.prometheus.QueryFailure}. CPU is in cores. */
public interface MetricSource {
    /** Five-minute steps, as far back as there are any. */
    Series history(Subject subject, Instant from, Instant now);

    /** The readings of the last minutes, oldest first; none if the provider has none. */
    List<MetricSample> recent(Subject subject, Instant now);

    /** How old the latest reading can be while all is well. */
    Duration delay();

    /** How long after a metric is first asked for there may be no reading while all is well. */
    default Duration warmUp() {
        return Duration.ZERO;
    }
}
