/**
 * HorizontalScaler, whose spec and status are those of an {@code autoscaling/v2} HPA.
 * The same records read both kinds. A quantity is any JSON scalar, because HPAs take {@code 0.5} unquoted.
 */
@NullMarked
package dev.trimtab.api.horizontal;

import org.jspecify.annotations.NullMarked;
