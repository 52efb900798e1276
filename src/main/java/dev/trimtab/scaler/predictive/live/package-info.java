/**
 * Runs the predictive policy in a cluster: reads providers, publishes to statuses and steers the generated HPAs.
 * The leader does all of it; what every replica serves is in {@code external}.
 */
@NullMarked
package dev.trimtab.scaler.predictive.live;

import org.jspecify.annotations.NullMarked;
