/**
 * Quantities, the compact records of pods, nodes and workloads, and the view that holds them.
 * Plain immutable values: this package imports nothing else of Trimtab's and no client.
 */
@NullMarked
package dev.trimtab.core.model;

import org.jspecify.annotations.NullMarked;
