/**
 * What the benchmarks share.
 * Each has a package below this one, and a command in {@code cli} that checks its flags.
 */
@NullMarked
package dev.trimtab.lab.bench;

import org.jspecify.annotations.NullMarked;
