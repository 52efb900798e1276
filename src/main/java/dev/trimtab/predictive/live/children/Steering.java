package dev.trimtab.predictive.live.children;

import dev.trimtab.model.Key;
import dev.trimtab.model.Quantity;
import java.util.Map;

/**
 * How forecasts reach one HPA at present.
 *
 * @param twinTargets by Estimator; empty where the HPA gets no twins
 * @param minReplicas the declared minimum, or more where it carries the forecast
 */
public record Steering(Map<Key, Quantity> twinTargets, int minReplicas) {}
