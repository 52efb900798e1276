/** HPAs, HorizontalScalers and flags, as the policy's records. */
@NullMarked
package dev.trimtab.scaler.horizontal.spec;

import org.jspecify.annotations.NullMarked;
