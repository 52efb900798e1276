/**
 * Intelligent HPA's three kinds, with the original's fields and a status of our own.
 * Parts of a pod spec stay untyped, which keeps the CRDs small enough for a plain {@code kubectl apply}.
 */
@NullMarked
package dev.trimtab.api.predictive;

import org.jspecify.annotations.NullMarked;
