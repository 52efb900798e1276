/**
 * Scale-up: which node groups grow, and by how much, for the pods that wait and those that are expected.
 * Pure. {@link dev.trimtab.nodes.up.ScaleUp#plan} is the way in; it returns orders and Decisions as values.
 */
@NullMarked
package dev.trimtab.scaler.nodes.scaleup;

import org.jspecify.annotations.NullMarked;
