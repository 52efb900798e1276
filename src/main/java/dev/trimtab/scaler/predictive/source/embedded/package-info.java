/**
 * Records the metrics API itself, for clusters that keep no history.
 * Each metric's history is one ConfigMap beside its IHPA.
 */
@NullMarked
package dev.trimtab.scaler.predictive.source.embedded;

import org.jspecify.annotations.NullMarked;
