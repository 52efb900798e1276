/**
 * What the benchmark puts in a cluster: nodes, workloads of ordinary bulk, and their usage.
 * It also stands in for the controllers, the scheduler and the kubelets that would change them.
 */
@NullMarked
package dev.trimtab.lab.bench.cluster.load;

import org.jspecify.annotations.NullMarked;
