/**
 * The benchmark of the whole controller, as a process of its own, on a large cluster.
 * This package runs it and reports; those below it hold the cluster, its load and the measurements.
 */
@NullMarked
package dev.trimtab.lab.bench.cluster;

import org.jspecify.annotations.NullMarked;
