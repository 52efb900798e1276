/**
 * The simulator's speed, and what it measures on recorded load.
 * The scenarios are ordinary ones, written out as YAML.
 */
@NullMarked
package dev.trimtab.lab.bench.simulation;

import org.jspecify.annotations.NullMarked;
