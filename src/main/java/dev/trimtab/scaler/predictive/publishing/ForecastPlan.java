package dev.trimtab.scaler.predictive.publishing;

import dev.trimtab.core.model.Ref;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an IHPA asks for.
 *
 * @param scaling null for an Estimator that stands alone, which only publishes
 */
public record ForecastPlan(Ref source, @Nullable Scaling scaling, List<Estimation> estimations) {
    public record Scaling(Ref target, int minReplicas, int maxReplicas) {}
}
