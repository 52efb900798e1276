/** Finds the programs that Trimtab replaces while they still run, so that a scaler stands down for its own. */
@NullMarked
package dev.trimtab.platform.incumbent;

import org.jspecify.annotations.NullMarked;
