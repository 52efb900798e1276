/**
 * Two replicas on the sandbox under changing load and faults, and the checks of what they did.
 * The checks read the cluster and the cloud, never the controller's own reports.
 */
@NullMarked
package dev.trimtab.lab.bench.soak;

import org.jspecify.annotations.NullMarked;
