/**
 * A scenario file, read and checked: node groups, Kubernetes objects, load and variants.
 * Every fault is reported with its line and field.
 */
@NullMarked
package dev.trimtab.tools.simulation.scenario;

import org.jspecify.annotations.NullMarked;
