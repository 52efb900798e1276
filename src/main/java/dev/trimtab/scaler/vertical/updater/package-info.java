/**
 * Decides which running pods are evicted or resized, and when.
 * Pure: it returns commands, and is told what became of them.
 */
@NullMarked
package dev.trimtab.scaler.vertical.updater;

import org.jspecify.annotations.NullMarked;
