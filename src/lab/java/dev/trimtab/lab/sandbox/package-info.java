/**
 * A real Kubernetes control plane on loopback, for the demo and the integration tests.
 * Only what needs machines is simulated: kubelets, the metrics APIs and the cloud.
 */
@NullMarked
package dev.trimtab.lab.sandbox;

import org.jspecify.annotations.NullMarked;
