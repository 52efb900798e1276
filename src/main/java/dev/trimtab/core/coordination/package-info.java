/**
 * The rules that span scalers, and the small values and interfaces through which one scaler informs another.
 * Pure: the live controller and the simulator wire the same objects.
 */
@NullMarked
package dev.trimtab.core.coordination;

import org.jspecify.annotations.NullMarked;
