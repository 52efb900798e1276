/**
 * The vertical scaler: recommender, admission and updater behind one entry point, {@code VerticalScaler}.
 * Everything but {@code live} is pure, so the controller and the simulator run the same code.
 */
@NullMarked
package dev.trimtab.scaler.vertical;

import org.jspecify.annotations.NullMarked;
