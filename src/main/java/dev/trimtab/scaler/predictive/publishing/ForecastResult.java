package dev.trimtab.scaler.predictive.publishing;

import dev.trimtab.core.coordination.ExpectedPods;
import dev.trimtab.core.decision.Decision;
import dev.trimtab.core.model.Key;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One pass over one plan. It is the policy's whole state, so hand it to the next pass.
 *
 * @param published by Estimator; a twin that is not here reads 0
 * @param minReplicas the most that any forecast needs, and at least the declared minimum
 * @param decisions one for each estimation, in the plan's order
 */
public record ForecastResult(
        Map<Key, Publication> published,
        int minReplicas,
        @Nullable ExpectedPods expected,
        List<Decision> decisions) {
    public static final ForecastResult NONE = new ForecastResult(Map.of(), 0, null, List.of());
}
