/**
 * kube-scheduler's hard rules, on a snapshot of the cluster in which pods and nodes can be moved and moved back.
 * Pure. Each rule is one small class; {@link dev.trimtab.nodes.fit.Snapshot} is the way in.
 */
@NullMarked
package dev.trimtab.core.scheduling;

import org.jspecify.annotations.NullMarked;
