/**
 * Decides what each forecast publishes, and which replicas and pods that implies.
 * Pure, and entered through {@link dev.trimtab.predictive.PredictivePolicy}; all I/O is in {@code live} and {@code source}.
 */
@NullMarked
package dev.trimtab.predictive;

import org.jspecify.annotations.NullMarked;
