/**
 * Xelon's Kubernetes node pools, which have no desired size and take one node at a time.
 * Each order is written down before it is sent, and counts until polling confirms it.
 */
@NullMarked
package dev.trimtab.nodes.provider.xelon;

import org.jspecify.annotations.NullMarked;
