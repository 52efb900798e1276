/**
 * An add-on's size from the cluster's size, by the rules of either line of addon-resizer. Pure: {@link
 * dev.trimtab.resizer.Resizer} is the entry point, and {@code live} holds all I/O.
 */
@NullMarked
package dev.trimtab.resizer;

import org.jspecify.annotations.NullMarked;
