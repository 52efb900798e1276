/** From samples to a count of replicas: the HPA's arithmetic, windows and rates. */
@NullMarked
package dev.trimtab.scaler.horizontal.replicas;

import org.jspecify.annotations.NullMarked;
