/** The formula, and the rules by which a size counts as wrong. */
@NullMarked
package dev.trimtab.scaler.resizer.sizing;

import org.jspecify.annotations.NullMarked;
