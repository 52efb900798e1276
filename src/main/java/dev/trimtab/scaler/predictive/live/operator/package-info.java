/**
 * The operator SDK's reconcilers, which give each object's work a queue, retries and a periodic check.
 * They are CDI beans and know nothing of the work itself, which the leader attaches.
 */
@NullMarked
package dev.trimtab.scaler.predictive.live.operator;

import org.jspecify.annotations.NullMarked;
