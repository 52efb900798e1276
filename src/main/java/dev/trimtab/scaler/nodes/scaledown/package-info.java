/**
 * Which nodes can go: the six gates, each a small class, and the clocks that they keep.
 * Pure. It ends with a Decision for each node and a list of removals, which drains then check again and carry out.
 */
@NullMarked
package dev.trimtab.scaler.nodes.scaledown;

import org.jspecify.annotations.NullMarked;
