/** What nodes cost, and the cheapest mix of them for a set of pods. */
@NullMarked
package dev.trimtab.core.cost;

import org.jspecify.annotations.NullMarked;
