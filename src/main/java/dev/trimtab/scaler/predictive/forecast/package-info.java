/**
 * The forecaster: a seasonal profile joined to the recent level, its band, backtests and change points.
 * Pure mathematics, entered through {@link dev.trimtab.predictive.forecast.Forecaster}.
 */
@NullMarked
package dev.trimtab.scaler.predictive.forecast;

import org.jspecify.annotations.NullMarked;
