/** A real Prometheus that is given a past. */
@NullMarked
package dev.trimtab.lab.sandbox.history;

import org.jspecify.annotations.NullMarked;
