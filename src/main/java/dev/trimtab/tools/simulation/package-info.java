/**
 * The production policies on a virtual clock, in a simulated cluster.
 * The same scenario always gives the same outcome.
 */
@NullMarked
package dev.trimtab.tools.simulation;

import org.jspecify.annotations.NullMarked;
