/**
 * One small driver for each scaler, in the place of its live pipeline.
 * Each calls the production policy, and carries its answer out on the simulated world.
 */
@NullMarked
package dev.trimtab.tools.simulation.driver;

import org.jspecify.annotations.NullMarked;
