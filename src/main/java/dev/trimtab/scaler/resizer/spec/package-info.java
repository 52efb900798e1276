/** ResizePolicies, as the policy's records. */
@NullMarked
package dev.trimtab.scaler.resizer.spec;

import org.jspecify.annotations.NullMarked;
