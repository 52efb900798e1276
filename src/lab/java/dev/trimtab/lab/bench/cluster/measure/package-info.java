/**
 * One class for each part of the benchmark, and the instruments that they share.
 * A part sees a program from outside only, so it measures ours and upstream's alike.
 */
@NullMarked
package dev.trimtab.lab.bench.cluster.measure;

import org.jspecify.annotations.NullMarked;
