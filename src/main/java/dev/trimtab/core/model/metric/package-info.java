/** The entries of an HPA's metrics, which the horizontal and the predictive scaler both read. */
@NullMarked
package dev.trimtab.core.model.metric;

import org.jspecify.annotations.NullMarked;
