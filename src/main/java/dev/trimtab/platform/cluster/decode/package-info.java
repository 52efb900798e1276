/**
 * Turns the JSON of built-in objects into the compact records of {@code model}, one object at a time.
 * Informers, the webhook, the simulator and tests all read objects through it.
 */
@NullMarked
package dev.trimtab.platform.cluster.decode;

import org.jspecify.annotations.NullMarked;
