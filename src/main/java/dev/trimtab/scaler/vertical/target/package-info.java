/**
 * Which pods a VPA has, and which VPA a pod has.
 * Pure: what only the API server knows of custom owners is handed in as values.
 */
@NullMarked
package dev.trimtab.scaler.vertical.target;

import org.jspecify.annotations.NullMarked;
