/**
 * Where a metric's history and present value come from.
 * A source gives what was measured and nothing else: it leaves gaps as gaps, and throws if it cannot tell.
 */
@NullMarked
package dev.trimtab.scaler.predictive.source;

import org.jspecify.annotations.NullMarked;
