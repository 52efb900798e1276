/**
 * Simulated resource, custom and external metrics,
 * served over HTTPS behind the API server's aggregation layer.
 */
@NullMarked
package dev.trimtab.lab.sandbox.metrics;

import org.jspecify.annotations.NullMarked;
