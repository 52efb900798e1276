/**
 * Other programs on this machine: finding or installing them, and running them.
 * Nothing that is started here outlives the process that started it.
 */
@NullMarked
package dev.trimtab.lab.sandbox.process;

import org.jspecify.annotations.NullMarked;
