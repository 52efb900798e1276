/**
 * Cluster API: MachineDeployments, MachineSets and MachinePools as node groups.
 * Refreshes read informers; a change reads afresh, and is conditional on what it read.
 */
@NullMarked
package dev.trimtab.scaler.nodes.provider.clusterapi;

import org.jspecify.annotations.NullMarked;
