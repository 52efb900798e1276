/**
 * A small blocking client for Prometheus's query API, and the bounded HTTP exchange beneath it.
 * What is missing stays missing: a gap or NaN is no sample, and a failed query throws.
 */
@NullMarked
package dev.trimtab.platform.prometheus;

import org.jspecify.annotations.NullMarked;
