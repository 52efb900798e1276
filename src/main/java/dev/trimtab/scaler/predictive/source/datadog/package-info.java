/**
 * Reads metrics from Datadog within its rate limit, and submits forecasts to it.
 * Keys travel in headers alone.
 */
@NullMarked
package dev.trimtab.scaler.predictive.source.datadog;

import org.jspecify.annotations.NullMarked;
