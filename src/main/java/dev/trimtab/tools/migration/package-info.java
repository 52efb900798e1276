/**
 * Moving to Trimtab and back: what would become of an installation's flags and objects,
 * and the removal of what Trimtab has left in a cluster.
 */
@NullMarked
package dev.trimtab.tools.migration;

import org.jspecify.annotations.NullMarked;
