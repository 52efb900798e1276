/**
 * Node groups as a provider reports them, and what became of a change to one.
 * Plain immutable values, shared by the policies, the providers and the simulator.
 */
@NullMarked
package dev.trimtab.scaler.nodes.group;

import org.jspecify.annotations.NullMarked;
