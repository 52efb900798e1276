/**
 * Which pods may leave a node, and the steps from tainting a node to deleting its machine or putting it back.
 * Pure: a drain is a state machine that never waits, and reaches the cluster and the cloud only through {@code NodeApi}.
 */
@NullMarked
package dev.trimtab.scaler.nodes.drain;

import org.jspecify.annotations.NullMarked;
