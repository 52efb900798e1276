/**
 * Replica counts from metrics, by the rules of the {@code autoscaling/v2} HPA. Pure: {@link
 * dev.trimtab.horizontal.HorizontalPolicy} is the entry point, and {@code live} holds all I/O.
 */
@NullMarked
package dev.trimtab.horizontal;

import org.jspecify.annotations.NullMarked;
