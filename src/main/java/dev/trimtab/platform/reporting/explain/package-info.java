/**
 * Answers "why is this object as it is?" from the journal, and renders the answer for a terminal.
 * The controller serves the answer, and {@code trimtab explain} prints it.
 */
@NullMarked
package dev.trimtab.platform.reporting.explain;

import org.jspecify.annotations.NullMarked;
