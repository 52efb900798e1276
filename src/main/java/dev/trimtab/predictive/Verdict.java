package dev.trimtab.predictive;

import dev.trimtab.coordination.ExpectedPods;
import dev.trimtab.decision.Decision;
import dev.trimtab.model.Key;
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
public record Verdict(
        Map<Key, Publication> published,
        int minReplicas,
        @Nullable ExpectedPods expected,
        List<Decision> decisions) {
    public static final Verdict NONE = new Verdict(Map.of(), 0, null, List.of());
}
