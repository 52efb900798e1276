/** Spare room: what each CapacityBuffer asks for, as expected pods. */
@NullMarked
package dev.trimtab.scaler.nodes.buffer;

import org.jspecify.annotations.NullMarked;
