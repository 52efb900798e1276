/**
 * Works out the requests and limits that a pod is given, so that the API server and some node will take it.
 * Pure. The webhook applies the result to new pods, and the updater predicts with it.
 */
@NullMarked
package dev.trimtab.scaler.vertical.admission;

import org.jspecify.annotations.NullMarked;
