/** The horizontal scaler: replicas from metrics, as an HPA sets them. */
@NullMarked
package dev.trimtab.scaler.horizontal;

import org.jspecify.annotations.NullMarked;
