/**
 * The objects that an IHPA, a FittingJob and an Estimator own: what they should be, and making them so.
 * Nothing is overwritten or deleted that does not name the owner's UID.
 */
@NullMarked
package dev.trimtab.scaler.predictive.live.children;

import org.jspecify.annotations.NullMarked;
