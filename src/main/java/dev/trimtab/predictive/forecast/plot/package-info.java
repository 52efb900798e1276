/**
 * Draws a series with its forecasts, their band and its change points.
 * The result is SVG text, so nothing here needs a graphics library.
 */
@NullMarked
package dev.trimtab.predictive.forecast.plot;

import org.jspecify.annotations.NullMarked;
