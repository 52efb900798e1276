/**
 * The outcomes of a scenario's variants, side by side.
 * As a text table, and as one HTML page that needs nothing else.
 */
@NullMarked
package dev.trimtab.tools.simulation.report;

import org.jspecify.annotations.NullMarked;
