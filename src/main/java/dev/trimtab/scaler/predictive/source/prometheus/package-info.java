/**
 * Reads cAdvisor's series and External metrics from Prometheus.
 * Every query is escaped, and confined to the namespace of whoever asked for it.
 */
@NullMarked
package dev.trimtab.scaler.predictive.source.prometheus;

import org.jspecify.annotations.NullMarked;
