/** VPAs and feature gates, as the policy's records. */
@NullMarked
package dev.trimtab.scaler.vertical.spec;

import org.jspecify.annotations.NullMarked;
