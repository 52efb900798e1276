/** The predictive scaler: replicas ahead of load, from forecasts. */
@NullMarked
package dev.trimtab.scaler.predictive;

import org.jspecify.annotations.NullMarked;
