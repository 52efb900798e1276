/** Cost against evictions on whole fleets, for Trimtab and for a baseline that follows Karpenter's rules. */
@NullMarked
package dev.trimtab.lab.bench.fleets;

import org.jspecify.annotations.NullMarked;
