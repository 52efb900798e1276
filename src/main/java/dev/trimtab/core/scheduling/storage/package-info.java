/**
 * Claims, volumes, storage classes and CSI objects, as far as they decide where a pod can run.
 * Plain values, and the tables that hold them.
 */
@NullMarked
package dev.trimtab.core.scheduling.storage;

import org.jspecify.annotations.NullMarked;
