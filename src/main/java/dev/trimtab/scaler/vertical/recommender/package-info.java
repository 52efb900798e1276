/**
 * Turns usage into recommendations: decaying histograms, the estimators over them, and checkpoints.
 * Pure. Feed a {@code History}, then ask a {@code Recommender}.
 */
@NullMarked
package dev.trimtab.scaler.vertical.recommender;

import org.jspecify.annotations.NullMarked;
