/** Reads a cluster and what its pods have used. Whatever cannot be read is noted, and stops nothing else. */
@NullMarked
package dev.trimtab.tools.report.read;

import org.jspecify.annotations.NullMarked;
