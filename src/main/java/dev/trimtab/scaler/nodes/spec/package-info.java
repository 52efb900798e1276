/** CapacityBuffers and their templates, turned into the policy's records. */
@NullMarked
package dev.trimtab.scaler.nodes.spec;

import org.jspecify.annotations.NullMarked;
