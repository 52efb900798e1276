package dev.trimtab.scaler.predictive.live;

import dev.trimtab.platform.prometheus.Prometheus;
import dev.trimtab.scaler.predictive.PredictiveScaler;
import java.net.URI;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The predictive scaler's settings.
 *
 * @param interval how often each metric is read and its forecast renewed
 * @param nodeLead how much further than the gap to look for pods that may need a new node
 */
public record PredictiveConfig(
        Prometheus.@Nullable Config prometheus,
        @Nullable URI datadog,
        boolean externalMetrics,
        Set<String> customFittingNamespaces,
        Duration interval,
        Duration nodeLead) {
    /** How long a value that has been read counts as current. A reading itself may take 20 s. */
    public Duration readingLife() {
        return interval.multipliedBy(3).plusSeconds(20);
    }

    /** A published value outlasts a change of leader, and several readings that fail. */
    public PredictiveScaler.Config policy() {
        return new PredictiveScaler.Config(
                Collections.max(List.of(PredictiveScaler.Config.DEFAULT.validity(), interval.multipliedBy(4))),
                nodeLead);
    }
}
