/**
 * Wires the view, the door for writes, the journal and the scalers into the running controller.
 * The only package that knows all scalers, and the only one with CDI beans besides the operator SDK's reconciler.
 */
@NullMarked
package dev.trimtab.runtime;

import org.jspecify.annotations.NullMarked;
