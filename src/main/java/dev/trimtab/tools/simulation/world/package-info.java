/**
 * What Kubernetes and a cloud do around the scalers: controllers, scheduler, kubelets and machines.
 * It knows no scaler, and keeps its state in the view that they read.
 */
@NullMarked
package dev.trimtab.tools.simulation.world;

import org.jspecify.annotations.NullMarked;
