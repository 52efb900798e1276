/** The watches of the three kinds, and the writer of their statuses. */
@NullMarked
package dev.trimtab.scaler.predictive.live.objects;

import org.jspecify.annotations.NullMarked;
