/**
 * Simulated kubelets. They register nodes and report on pods, and run nothing.
 * Annotations on a pod or its workload say how it behaves.
 */
@NullMarked
package dev.trimtab.lab.sandbox.kubelet;

import org.jspecify.annotations.NullMarked;
