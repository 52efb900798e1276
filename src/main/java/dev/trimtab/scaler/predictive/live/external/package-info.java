/**
 * Serves {@code external.metrics.k8s.io} from the Estimators' statuses, and registers it.
 * It calls no provider, so that it answers whatever their state.
 */
@NullMarked
package dev.trimtab.scaler.predictive.live.external;

import org.jspecify.annotations.NullMarked;
