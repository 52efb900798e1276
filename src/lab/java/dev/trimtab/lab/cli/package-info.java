/** The commands of the lab: the demo and the benchmarks. */
@NullMarked
package dev.trimtab.lab.cli;

import org.jspecify.annotations.NullMarked;
