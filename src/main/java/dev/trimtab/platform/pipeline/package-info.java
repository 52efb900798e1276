/**
 * Says when a policy runs: coalesces events by key, debounces, wakes at the time a Decision names, and retries.
 * Each scaler builds its Mutiny pipelines from here, so that all behave alike under load and failure.
 */
@NullMarked
package dev.trimtab.platform.pipeline;

import org.jspecify.annotations.NullMarked;
