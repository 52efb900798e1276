/** Replaces nodes by cheaper ones, or by none. DESIGN.md in this folder says how. */
@NullMarked
package dev.trimtab.scaler.nodes.consolidation;

import org.jspecify.annotations.NullMarked;
