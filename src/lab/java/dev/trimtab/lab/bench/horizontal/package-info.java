/**
 * The horizontal policy's benchmark: a large cluster made in memory, and whole polls timed on it.
 * It needs no control plane.
 */
@NullMarked
package dev.trimtab.lab.bench.horizontal;

import org.jspecify.annotations.NullMarked;
