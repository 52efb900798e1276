/**
 * The node scaler. {@code NodeScaler.pass} decides everything: health, then scale-up, then scale-down.
 * All of it is pure but for {@code live} and {@code provider}, which carry out what a pass returns.
 */
@NullMarked
package dev.trimtab.scaler.nodes;

import org.jspecify.annotations.NullMarked;
