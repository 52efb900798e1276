/** {@code trimtab report}: {@code read} gathers a cluster and its past, {@code advice} judges it, and {@code write} shows the result. */
@NullMarked
package dev.trimtab.tools.report;

import org.jspecify.annotations.NullMarked;
