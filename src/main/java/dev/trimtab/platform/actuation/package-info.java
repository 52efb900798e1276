/**
 * The one door for writes, to the API server and to clouds, and the election that decides who may use it.
 * It checks leadership, observe mode and the rate limit, so that no scaler has to.
 */
@NullMarked
package dev.trimtab.platform.actuation;

import org.jspecify.annotations.NullMarked;
