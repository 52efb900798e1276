/**
 * The client of Cluster Autoscaler's externalgrpc protocol, for any cloud that has such a server.
 * It speaks the field numbers from before and after Kubernetes 1.34.
 */
@NullMarked
package dev.trimtab.scaler.nodes.provider.externalgrpc;

import org.jspecify.annotations.NullMarked;
