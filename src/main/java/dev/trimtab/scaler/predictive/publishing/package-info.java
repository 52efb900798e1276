/** What a forecast asks for: the values to publish, and the replicas and pods to expect. */
@NullMarked
package dev.trimtab.scaler.predictive.publishing;

import org.jspecify.annotations.NullMarked;
