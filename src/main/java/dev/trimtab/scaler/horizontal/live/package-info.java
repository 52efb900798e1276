/**
 * The horizontal scaler's I/O: informers, {@code /scale}, metrics adapters, status and gauges.
 * It says when the policy runs and carries out what that returns; it decides nothing.
 */
@NullMarked
package dev.trimtab.scaler.horizontal.live;

import org.jspecify.annotations.NullMarked;
