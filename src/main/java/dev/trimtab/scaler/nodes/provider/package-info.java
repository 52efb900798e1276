/**
 * The door to a cloud: one small interface, and a package for each provider behind it.
 * Providers do I/O and decide nothing.
 */
@NullMarked
package dev.trimtab.scaler.nodes.provider;

import org.jspecify.annotations.NullMarked;
