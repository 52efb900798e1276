/**
 * What state nodes and groups are in: what is on order, what failed to come, and which group must rest.
 * Pure. Each group has its own memory, so that one group's failures never reach another.
 */
@NullMarked
package dev.trimtab.scaler.nodes.health;

import org.jspecify.annotations.NullMarked;
