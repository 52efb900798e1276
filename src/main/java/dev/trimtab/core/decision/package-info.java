/**
 * The one record of every outcome, holds included, from which Events, metrics, logs and explanations are rendered.
 * Pure values; each scaler lists its own reason codes.
 */
@NullMarked
package dev.trimtab.core.decision;

import org.jspecify.annotations.NullMarked;
