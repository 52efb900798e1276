/**
 * The resizer's I/O: ResizePolicies in the controller, and the parts of the sidecar.
 * It says when the policy runs and carries out what that returns.
 */
@NullMarked
package dev.trimtab.scaler.resizer.live;

import org.jspecify.annotations.NullMarked;
