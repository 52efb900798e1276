/** CapacityBuffer, the kind that Cluster Autoscaler and Karpenter share. */
@NullMarked
package dev.trimtab.api.nodes;

import org.jspecify.annotations.NullMarked;
