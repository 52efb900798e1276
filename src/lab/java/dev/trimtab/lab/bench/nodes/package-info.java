/**
 * The node scaler's benchmark: a large cluster made in memory, and whole passes timed on it.
 * It needs no control plane.
 */
@NullMarked
package dev.trimtab.lab.bench.nodes;

import org.jspecify.annotations.NullMarked;
