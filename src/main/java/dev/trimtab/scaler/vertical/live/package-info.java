/**
 * The vertical scaler's I/O: watches, the webhook, status, checkpoints, evictions and metrics.
 * It decides nothing itself.
 */
@NullMarked
package dev.trimtab.scaler.vertical.live;

import org.jspecify.annotations.NullMarked;
