/**
 * Xelon's Kubernetes node pools, which have no desired size and take one node at a time.
 * Each change counts from before it is sent until polling confirms it.
 */
@NullMarked
package dev.trimtab.scaler.nodes.provider.xelon;

import org.jspecify.annotations.NullMarked;
